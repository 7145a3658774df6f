"""For GitHub Actions: annotations, and the job summary. Users' text stays text in both."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from threadready.findings import Finding, counted
from threadready.gate.report import Report
from threadready.markdown.escape import as_markdown, escape
from threadready.report.findings import printable
from threadready.report.sarif import repository_path
from threadready.report.terminal import basis

# GitHub drops a summary of more than 1 MiB whole.
SUMMARY_BYTES = 900_000
_MARKS = {"passed": "✅", "blocked": "❌", "unverified": "❔", "error": "❌", "warning": "⚠️"}


def annotations(findings: Iterable[Finding], root: Path) -> Iterator[str]:
    """Workflow commands, for findings whose paths start at `root`. GitHub shows only the first few of each level."""
    for finding in findings:
        path = repository_path(finding, root)
        title = ": ".join(filter(None, (finding.proposal, finding.check, finding.rule)))
        where = f"file={_property(path)},line={finding.line},title={_property(title)}"
        # The log shows the message alone, so it repeats the place.
        message = _data(f"{path}:{finding.line}: {finding.message}")
        yield f"::{finding.severity} {where}::{message}%0A{_data(finding.hint)}"


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def reports_summary(reports: Sequence[Report], *, gate: bool) -> Iterator[str]:
    """Markdown lines. Those that fail come first, and a sound proposal with no boxes is only counted."""
    failing = [report for report in reports if not (report.ready if gate else report.is_consistent)]
    verdict = (
        f"{len(reports) - len(failing)} of {counted(len(reports), 'proposal')} {'ready' if gate else 'consistent'}"
    )
    yield f"## {_MARKS['error' if failing else 'passed']} threadready: {verdict}"
    for report in dict.fromkeys([*failing, *(report for report in reports if report.boxes or report.findings)]):
        state = "ready" if report.ready else "not ready" if report.is_consistent else "inconsistent"
        yield from ("", f"### {_text(report.proposal.metadata.title)} ({_text(report.proposal.id)}): {state}", "")
        if report.observation.source:
            yield from (_text(basis(report)), "")
        for box in report.boxes:
            reasons = map(_message, box.reasons)
            yield " ".join([f"- {_MARKS[box.state]} **{_text(box.title)}**: {box.state}.", *reasons])
        yield from _finding_items([*report.findings, *report.blockers] if gate else report.findings)


def findings_summary(findings: Sequence[Finding]) -> Iterator[str]:
    """Markdown lines for loose files, or for input that could not be read."""
    has_errors = any(finding.severity == "error" for finding in findings)
    yield from (
        f"## {_MARKS['error' if has_errors else 'passed']} threadready: {counted(len(findings), 'finding')}",
        "",
    )
    yield from _finding_items(findings)


def _finding_items(findings: Iterable[Finding]) -> Iterator[str]:
    for finding in findings:
        said = f"{_message(finding.message)} {_message(finding.hint)}"
        yield f"- {_MARKS[finding.severity]} {_text(str(finding.place))}: {said}"


def _text(text: str) -> str:
    return escape(printable(text))


def _message(text: str) -> str:
    return as_markdown(printable(text))


def write_summary(lines: Iterable[str]) -> None:
    """Add to the job's summary, where there is a job."""
    if not (name := os.environ.get("GITHUB_STEP_SUMMARY")):
        return
    data = "".join(f"{line}\n" for line in lines).encode()
    with Path(name).open("ab") as summary:
        room = max(SUMMARY_BYTES - summary.tell(), 0)
        if len(data) > room:
            data = data[: data.rfind(b"\n", 0, room) + 1] + b"\nThe rest is in the log.\n"
        summary.write(data + b"\n")
