"""Findings as a SARIF 2.1.0 log, for code scanning and editors."""

import os
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from threadready.findings import Finding
from threadready.report.findings import printable
from threadready.repository.objects import work_tree_above

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_top_of = cache(work_tree_above)


def repository_path(finding: Finding, root: Path) -> str:
    """From the top of the repository, as a forge needs it. A path that is not under `root` is the implementation's."""
    file = root / finding.path
    if finding.rule != "input" and not os.path.lexists(file):
        return finding.path
    return Path(os.path.relpath(file, _top_of(root) or root)).as_posix()


def sarif_log(findings: Sequence[Finding], root: Path, *, completed: bool = True) -> dict[str, Any]:
    """For findings whose paths start at `root`. `completed` is false where bad input stopped the check."""
    from importlib.metadata import version

    rules = {rule: index for index, rule in enumerate(sorted({finding.rule for finding in findings}))}
    described = [{"id": rule, "shortDescription": {"text": rule.replace("-", " ").capitalize()}} for rule in rules]
    run = {
        "tool": {"driver": {"name": "threadready", "version": version("threadready"), "rules": described}},
        "invocations": [{"executionSuccessful": completed}],
        "results": [_result(finding, rules[finding.rule], root) for finding in findings],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(finding: Finding, rule_index: int, root: Path) -> dict[str, Any]:
    artifact = {"uri": quote(os.fsencode(repository_path(finding, root)))}
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": {"text": _literal(f"{finding.message} {finding.hint}")},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": finding.line}}}],
        "properties": {"proposal": finding.proposal, "check": finding.check},
    }


def _literal(text: str) -> str:
    """In a SARIF message, {0} is a placeholder and [words](target) a link."""
    return re.sub(r"[{}]", r"\g<0>\g<0>", printable(text)).replace("](", "] (")
