"""Reports as plain data, for `--format json`."""

from collections.abc import Sequence
from typing import Any

from threadready.gate.report import Report
from threadready.report.terminal import basis


def reports_data(reports: Sequence[Report], *, gate: bool) -> dict[str, Any]:
    return {
        "ready": all(report.ready for report in reports),
        "findings": [finding for report in reports for finding in (report.gate_findings if gate else report.findings)],
        "boxes": [
            {
                "proposal": report.proposal.id,
                "id": box.id,
                "title": box.title,
                "state": box.state,
                "needs": [{"kind": need.kind.kind, "state": need.state, "reason": need.reason} for need in box.needs],
            }
            for report in reports
            for box in report.boxes
        ],
        "proposals": [
            {
                "id": report.proposal.id,
                "ready": report.ready,
                "consistent": report.is_consistent,
                "commit": report.observation.commit,
                "facts": "recorded" if report.observation.is_recorded else "observed",
                "basis": basis(report),
            }
            for report in reports
        ],
    }
