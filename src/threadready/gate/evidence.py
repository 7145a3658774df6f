"""A proposal's evidence as a whole: where it came from, and the figures and resolutions that rest on it."""

from collections.abc import Iterator

from threadready.evidence.currency import Evidence, appraise, measured_content
from threadready.evidence.figures import Edit
from threadready.evidence.shelf import shelf_of
from threadready.findings import Finding, Place, blocker, error
from threadready.gate.verdicts import Verdicts
from threadready.kinds.measured import Measured
from threadready.kinds.restates import Restates
from threadready.kinds.tests import backing_findings
from threadready.markdown.document import Document
from threadready.rules import figures


def provenance(verdicts: Verdicts) -> list[Evidence]:
    """Each evidence of the checklist, as pages, mail and figures see it."""
    return [_standing(verdicts, name) for name in verdicts.proposal.evidence]


def _standing(verdicts: Verdicts, name: str) -> Evidence:
    """It must meet what its needs ask of it, so that a run refused by a box shows no number elsewhere."""
    appraisals = [
        verdict.kind.appraised(verdict.facts, verdict.case)
        for verdict in verdicts.verdicts
        if isinstance(verdict.kind, Measured) and verdict.kind.evidence == name
    ]
    place = verdicts.case.locate("evidence", name)
    appraisals = appraisals or [appraise(name, verdicts.proposal, verdicts.case.tree, place)]
    return next((each for each in appraisals if each.fault), appraisals[0])


def linked_figures(verdicts: Verdicts, document: Document) -> Iterator[Finding]:
    """Each figure is true to its artifact, and the artifact is current."""
    shelf = shelf_of(verdicts.proposal)
    linked = figures.figures_in(document, shelf)
    told = {(found.place, found.message) for verdict in verdicts.checks.values() for found in verdict.findings}
    faults = {name: _standing(verdicts, name).fault for name in {n for each in linked for n in shelf.owners(each.path)}}
    for figure in linked:
        place, owners = document.place(figure.start), shelf.owners(figure.path)
        if fault := figures.figure_fault(figure, shelf):
            yield from [fault] * ((fault.place, fault.message) not in told)
        elif not owners:
            message = f"“{figure.text}” rests on {figure.path}, which is no declared evidence and so never goes stale."
            hint = "Name the file under `evidence` in the checklist, and run `threadready evidence add`."
            yield blocker("figure-undeclared", place, message, hint)
        elif fault := next(filter(None, map(faults.get, owners)), None):
            yield blocker("figure-stale", place, f"“{figure.text}” does not count. {fault.message}", fault.hint)


def figure_edits(verdicts: Verdicts, document: Document) -> Iterator[Edit]:
    return figures.figure_edits(document, shelf_of(verdicts.proposal))


def evidence_findings(verdicts: Verdicts) -> Iterator[Finding]:
    for name, tests, place in _resolutions(verdicts):
        if name:
            yield from backing_findings(name, tests, verdicts.case, place)
        else:
            message = "This resolution names tests, and the checklist has no one evidence that must hold them."
            yield error("evidence-unknown", place, message, "Give the resolution an `evidence` of the checklist.")
    yield from _drift(verdicts)


def _resolutions(verdicts: Verdicts) -> Iterator[tuple[str | None, tuple[str, ...], Place]]:
    """The evidence, tests and place of each resolution that names tests."""
    proposal, register = verdicts.proposal, verdicts.proposal.register
    for objection in register.objections if register else ():
        if register and (resolution := objection.resolved) and resolution.tests:
            reports = [name for name, globs in proposal.evidence.items() if _holds_tests(verdicts, name, globs)]
            candidates = [resolution.evidence] if resolution.evidence else reports or list(proposal.evidence)
            name = candidates[0] if len(candidates) == 1 else None
            yield name, resolution.tests, register.place(objection, "resolution")


def _holds_tests(verdicts: Verdicts, name: str, globs: tuple[str, ...]) -> bool:
    return any(path.lower().endswith((".xml", ".xml.gz")) for path in (*globs, *verdicts.proposal.evidence_files(name)))


def _drift(verdicts: Verdicts) -> Iterator[Finding]:
    """Evidence that fits the pin, where the code at `ref` has since moved on."""
    observation, lock = verdicts.observation, verdicts.proposal.lock
    tree, head, source = observation.tree, observation.head, observation.source
    if not (lock.evidence and tree and head and source) or tree is head or tree.content_hash == head.content_hash:
        return
    for name in _bound_to_the_pin(verdicts):
        if (record := lock.evidence.get(name)) and measured_content(record, tree) == tree.content_hash:
            message = f"The implementation has changed at {source.settings.ref} since evidence `{name}` was measured."
            hint = f"Measure again, then run `threadready evidence add {name}` and `threadready pin`."
            yield blocker("evidence-drift", verdicts.case.locate("evidence", name), message, hint)


def _bound_to_the_pin(verdicts: Verdicts) -> list[str]:
    """All evidence but that which only ever stands for a release."""
    kinds = [check.kind for check in verdicts.proposal.checks]
    released = {kind.evidence for kind in kinds if isinstance(kind, Measured) and kind.release}
    released -= {kind.evidence for kind in kinds if isinstance(kind, Measured) and not kind.release}
    released -= {backing.evidence for kind in kinds if isinstance(kind, Restates) for backing in kind.backed_by}
    released -= {name for name, _, _ in _resolutions(verdicts)}
    return [name for name in verdicts.proposal.evidence if name not in released]
