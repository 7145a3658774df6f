"""A figure that links to an artifact is borne out by it."""

import re
from collections.abc import Iterator
from contextlib import suppress

from threadready.evidence.figures import Edit, Figure, Measured, find_figures, holds, made_pending, measure, refreshed
from threadready.evidence.readings import NoReadingError
from threadready.evidence.shelf import Shelf
from threadready.findings import Finding, blocker, error
from threadready.markdown import is_markdown
from threadready.markdown.document import Document
from threadready.rules.links import target_of
from threadready.units import spell, with_unit

_DATA_FILE = re.compile(r"\.(?:json|xml|toml|ya?ml|[ct]sv|txt|gz)$", re.I)
_LINE_ANCHOR = re.compile(r"L\d+(?:-L\d+)?")


def figures_in(document: Document, shelf: Shelf) -> list[Figure]:
    targets = {}
    for link in document.outline.links:
        if link.url[:1] != "#" and (target := target_of(link.url, document.path)):
            path, fragment = target[0].lstrip("/"), target[1]
            if (_DATA_FILE.search(path) or shelf.owners(path)) and not _LINE_ANCHOR.fullmatch(fragment):
                targets[link.url] = path, fragment
    return find_figures(document, targets, lambda path: bool(shelf.owners(path)))


def figure_findings(document: Document, shelf: Shelf) -> Iterator[Finding]:
    return filter(None, (figure_fault(figure, shelf) for figure in figures_in(document, shelf)))


def figure_fault(figure: Figure, shelf: Shelf) -> Finding | None:
    place = figure.document.place(figure.start)
    if not shelf.files_at(figure.path):
        if figure.is_pending:
            return blocker("figure-pending", place, f"This figure waits for {figure.path}.", "Measure it.")
        hint = "Add the file. Until then, `threadready sync` shows a figure of declared evidence as pending."
        return error("figure-unmeasured", place, f"“{figure.text}” rests on {figure.path}, which is missing.", hint)
    try:
        measured = _measured(figure, shelf)
    except NoReadingError as failure:
        report = blocker if figure.is_pending else error
        return report("figure-unmeasured", place, f"“{figure.text}” is not borne out. {failure.message}", failure.hint)
    differs = not measured.is_unit_assumed if figure.is_pending else not holds(figure, measured)
    if differs:
        actual = with_unit(spell(float(measured.amount), 4), "" if measured.is_unit_assumed else measured.unit)
        is_mendable = is_markdown(figure.document.path) and refreshed(figure, measured)
        hint = "Run `threadready sync`, and read the sentence again." if is_mendable else "Correct it."
        hint = _unit_hint(figure) if measured.is_unit_assumed else hint
        return error("figure-differs", place, f"This says “{figure.text}”, and {figure.path} gives {actual}.", hint)
    if measured.is_unit_assumed:
        hint = _unit_hint(figure)
        return blocker("figure-unit", place, f"{figure.path} does not say in what unit “{figure.text}” is.", hint)
    return None


def _unit_hint(figure: Figure) -> str:
    return f"Put the unit in the key's name, or end the link with the file's unit, as in #{figure.selector}@ms."


def _measured(figure: Figure, shelf: Shelf) -> Measured:
    shelved = {path: shelf[path] for path in shelf.files_at(figure.path)}
    if fault := next((each.fault for each in shelved.values() if each.fault), None):
        raise NoReadingError(fault.message, fault.hint)
    return measure(figure, {path: each.artifact for path, each in shelved.items() if each.artifact})


def figure_edits(document: Document, shelf: Shelf) -> Iterator[Edit]:
    """What `sync` changes. A figure that its artifact cannot answer is left for its author."""
    for figure in figures_in(document, shelf):
        edit = None
        if shelf.files_at(figure.path):
            with suppress(NoReadingError):
                edit = refreshed(figure, _measured(figure, shelf))
        elif shelf.owners(figure.path):
            edit = made_pending(figure)
        if edit:
            yield edit
