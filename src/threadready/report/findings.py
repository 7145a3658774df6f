"""Findings as lines of text, and as JSON."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from click import style

from threadready.findings import Finding
from threadready.repository.urls import redacted
from threadready.text import without_controls


def printable(text: str) -> str:
    """Users' text on one line, with nothing in it that a terminal or a CI log would obey."""
    return without_controls(text).replace("\n", " ").replace("##[", "## [")


def finding_lines(findings: Iterable[Finding], indent: str = "") -> Iterator[str]:
    for finding in findings:
        place = printable(str(finding.place)).lstrip(": ")
        severity = style(finding.severity, fg="red" if finding.severity == "error" else "yellow", bold=True)
        rule = style(
            printable(f"[{finding.check}: {finding.rule}]" if finding.check else f"[{finding.rule}]"), dim=True
        )
        yield f"{indent}{place}: {severity}: {printable(finding.message)} {rule}"
        yield f"{indent}  {style('→', fg='cyan')} {printable(finding.hint)}"


def without_credentials(finding: Finding) -> Finding:
    """A message about bad input may quote the line that holds a repository's URL."""
    return msgspec.structs.replace(finding, message=redacted(finding.message), path=redacted(finding.path))


def as_json(value: Any) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=2).decode()
