"""The readiness board, findings and word diffs for a terminal. click drops the colours where there is none."""

import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from click import style

from threadready.findings import Finding, counted
from threadready.gate.changes import Change
from threadready.gate.report import Report
from threadready.gate.verdicts import BoxVerdict, Verdicts
from threadready.report.findings import finding_lines, printable

_MARKS = {"passed": ("✓", "green"), "blocked": ("✗", "red"), "unverified": ("?", "yellow")}
_CONTEXT_WORDS = 8


def basis(report: Verdicts) -> str:
    """Which facts the verdict rests on, in words that any output can repeat."""
    observation = report.observation
    source, commit = observation.source, (observation.commit or "")[:7]
    if source is None:
        return "No implementation is named."
    if observation.is_recorded:
        facts = f"the facts recorded at {commit}" if commit else "no facts, since none are recorded"
        return f"Checked on {facts}: {source.name} is not at hand."
    name = "this repository" if source.is_workspace else source.name
    name = f"a local clone given for {source.name}" if report.proposal.workspace.implementation else name
    if observation.commit == observation.pin:
        where = f"the pin, {commit}"
    else:
        lost = f"the pin {observation.pin[:7]} is no longer there" if observation.pin else "nothing is pinned"
        named = "" if source.settings.ref.startswith(commit) else f"{source.settings.ref}, "
        where = f"{named}{commit} ({lost})"
    fetched = time.strftime(", fetched on %Y-%m-%d", time.localtime(source.fetched_at)) if source.fetched_at else ""
    return f"Checked against {name} at {where}{fetched}."


def boards(reports: Sequence[Report], *, gate: bool) -> Iterator[str]:
    """Among several proposals, one with no checks, boxes or findings is only counted."""
    for report in reports:
        if len(reports) == 1 or gate or report.checks or report.boxes or report.findings:
            yield from board(report, gate=gate)
    if len(reports) > 1:
        consistent, ready = sum(each.is_consistent for each in reports), sum(each.ready for each in reports)
        yield style(f"Of {len(reports)} proposals: {consistent} consistent, {ready} ready.", bold=True)


def board(report: Report, *, gate: bool) -> Iterator[str]:
    """For `check`, or with `gate` for `check-ready`, which adds every box's next steps."""
    proposal = report.proposal
    yield style(printable(proposal.id), bold=True) + f"  {printable(proposal.metadata.title)}"
    if report.observation.source:
        yield style(f"  {printable(basis(report))}", fg="yellow" if report.observation.is_recorded else None)
    if report.checks:
        yield style("\n  Checks", bold=True)
    width = max(map(len, report.checks), default=0)
    for name, verdict in report.checks.items():
        said = verdict.reason if verdict.holds else counted(len(verdict.findings), "finding")
        yield f"    {_mark('passed' if verdict.holds else 'blocked')} {printable(name):{width}}  {printable(said)}"
    if report.boxes:
        yield style("\n  Boxes", bold=True)
    for box in report.boxes:
        yield from _box(box, gate)
    in_boxes = {finding.place: None for box in report.boxes for finding in box.findings} if gate else {}
    findings = report.gate_findings if gate else report.findings
    box_ids = {box.id for box in report.boxes}
    if rest := [each for each in findings if not (each.check in box_ids and each.place in in_boxes)]:
        yield style("\n  Findings", bold=True)
        yield from finding_lines(rest, "    ")
    yield f"\n  {_conclusion(report, findings, gate)}\n"


def _mark(state: str) -> str:
    mark, colour = _MARKS[state]
    return style(mark, fg=colour, bold=True)


def _box(box: BoxVerdict, gate: bool) -> Iterator[str]:
    state = style(f"{box.state:10}", fg=_MARKS[box.state][1])
    name = style(f" ({printable(box.id)})", dim=True) if box.id != box.title else ""
    yield f"    {_mark(box.state)} {state} {printable(box.title)}{name}"
    indent = " " * 17
    if not gate:
        yield from (indent + printable(reason) for reason in box.reasons)
        return
    for (message, hint), same in groupby(box.findings, lambda finding: (finding.message, finding.hint)):
        places = ", ".join(str(finding.place) for finding in same)
        yield f"{indent}{printable(message)} {style(printable(places), dim=True)}"
        yield f"{indent}{style('→', fg='cyan')} {printable(hint)}"
    if box.state == "unverified" and box.holds:
        yield f"{indent}It holds on the recorded facts, and passes once the repository confirms them."


def _conclusion(report: Report, findings: list[Finding], gate: bool) -> str:
    passed = sum(box.state == "passed" for box in report.boxes)
    boxes = f"{passed} of {counted(len(report.boxes), 'box', 'boxes')} passed" if report.boxes else "no boxes"
    if report.ready:
        return style("READY", fg="green", bold=True) + f"  consistent, and {boxes}"
    errors = sum(finding.severity == "error" for finding in report.findings)
    if gate:
        others = sum(finding.stops_the_mail for finding in (*report.findings, *report.blockers))
        return (
            style("NOT READY", fg="red", bold=True)
            + f"  {boxes}"
            + f", {counted(others, 'finding')} to mend" * bool(others)
        )
    if errors:
        return style("INCONSISTENT", fg="red", bold=True) + f"  {counted(errors, 'error')}; {boxes}"
    # With every box passed, the board would not show why.
    unseen = (
        [each for each in report.gate_findings if each.stops_the_mail]
        if report.boxes and passed == len(report.boxes)
        else []
    )
    cause = f". {printable(unseen[0].message)}" if unseen else ""
    return style("CONSISTENT", fg="green", bold=True) + f"  but not ready: {boxes}{cause}"


def change_lines(changes: Iterable[Change]) -> Iterator[str]:
    """In the marks of `git diff --word-diff`, which read without colour too."""
    from threadready.worddiff import word_diff

    for change in changes:
        yield style(f"  {printable(change.subject)}", bold=True)
        if change.old is None:
            yield f"    Changed. {printable(change.new)}"
            continue
        pieces = []
        for kind, text in word_diff(change.old, change.new):
            words = printable(text).split()
            if kind == "same":
                long = len(words) > 2 * _CONTEXT_WORDS + 1
                pieces += [*words[:_CONTEXT_WORDS], "…", *words[-_CONTEXT_WORDS:]] if long else words
            else:
                marked = ("[-{}-]" if kind == "removed" else "{{+{}+}}").format(" ".join(words))
                pieces.append(style(marked, fg="red" if kind == "removed" else "green"))
        yield "    " + " ".join(pieces)
