"""Adopting one document: its companions, its objections, its task lists, and checks for its claims."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from threadready.adopt import claims
from threadready.adopt.boxes import derive_boxes, tasks
from threadready.adopt.draft import FINAL_READ, SIGNOFF, Draft, Settings, inline
from threadready.adopt.folder import markdown_files, read_document
from threadready.adopt.inventories import inventories
from threadready.adopt.objections import objection_sections, read_objection
from threadready.adopt.plan import Plan
from threadready.findings import InputError, InputErrors, Place, counted
from threadready.load.collections import KEP_FILE, proposal_id
from threadready.load.yamlfile import dump
from threadready.markdown.document import Document
from threadready.repository.tree import Tree
from threadready.rules.links import target_of


def adopt_document(plan: Plan, draft: Draft, tree: Tree | None) -> str:
    """Returns the new proposal's id. `tree` is the implementation, where it is at hand."""
    design = read_document(plan.root, draft.design)
    documents = [design, *_companions(plan, design)]
    draft.companions = [document.path for document in documents[1:]]
    name = plan.free_id(proposal_id(design.path))
    plan.found.append(
        f"Adopted {design.path} as `{name}`" + "".join(f", with {path}" for path in draft.companions) + "."
    )
    if tree:
        draft.checks = _checks(plan, design, tree)
    else:
        plan.found.append("No commit of the implementation is at hand, so no checks against it are proposed.")
    if register := _register(documents):
        plan.add(f"register/{name}.yml", dump({"objections": register}))
        draft.checks["objections"] = {"kind": "register"}
        plan.found.append(
            f"Copied {counted(len(register), 'objection')} to the register, which is now the place to edit them."
        )
    _boxes(plan, draft, documents, tree)
    plan.add(f"checklist/{name}.yml", draft.text())
    return name


def _companions(plan: Plan, design: Document) -> Iterator[Document]:
    """The documents in a KEP's folder, or those beside it that share a link with it and its name or its objections."""
    path = PurePosixPath(design.path)
    is_kep = path.stem.lower() == "readme" and plan.has(str(path.with_name(KEP_FILE)))
    linked = _linked(design)
    for other in markdown_files(plan.root, str(path.parent), deep=is_kep):
        is_namesake = other.stem.startswith((f"{path.stem}-", f"{path.stem}.", f"{path.stem}_"))
        if other == path or not (is_kep or is_namesake or str(other) in linked):
            continue
        try:
            document = read_document(plan.root, str(other))
        except InputError:
            continue
        is_paired = is_namesake and (str(other) in linked or design.path in _linked(document))
        if is_kep or is_paired or (objection_sections(document) and not objection_sections(design)):
            yield document


def _linked(document: Document) -> set[str]:
    targets = (target_of(link.url, document.path) for link in document.outline.links)
    return {target[0] for target in targets if target}


def _checks(plan: Plan, design: Document, tree: Tree) -> dict[str, Settings]:
    checks: dict[str, Settings] = {}
    if found := claims.version_source(tree):
        source, version = found
        if stated := claims.stated_version(design, version):
            checks["version"] = {"kind": "value", "stated": stated, **source}
        else:
            check = inline({"kind": "value", "stated": r"Describes:.*?(\d+\.\d+\S*)", **source})
            plan.steps.append(
                f"To tie it to a version, write “Describes: {version}” in it and add `version: {check}` to `checks`."
            )
    if paths := [path for path in claims.constitutions(tree) if path != design.path]:
        if restated := claims.restatement(design, tree, paths):
            checks["constitution"] = restated
        else:
            check = f"{{kind: restates, section: HEADING, source: {paths[0]}}}"
            plan.steps.append(
                f"No section seems to restate {paths[0]}. Once one does, add `rules: {check}` to `checks`."
            )
    for name, check_settings in inventories(design, tree):
        checks[f"{name}-{len(checks) + 1}" if name in (*checks, "objections") else name] = check_settings
    return checks


def _register(documents: list[Document]) -> list[Settings]:
    entries: dict[str, Settings] = {}
    places: dict[str, Place] = {}
    errors = InputErrors()
    for document in documents:
        for section in objection_sections(document):
            entry, place = read_objection(document, section, documents[0]), document.place(section.start)
            if places.setdefault(entry["id"], place) != place:
                errors.add(place, f"{entry['id']} is also the objection at {places[entry['id']]}.", "Renumber one.")
            entries[entry["id"]] = entry
    errors.raise_any()
    return list(entries.values())


def _boxes(plan: Plan, draft: Draft, documents: list[Document], tree: Tree | None) -> None:
    found = [task for document in documents for task in tasks(document)]
    if not found:
        draft.boxes = {"final-read": FINAL_READ}
        plan.found.append("It has no task list, so its one box is a sign-off.")
        return
    draft.boxes = derive_boxes(found, tree, draft.checks)
    signed = sum(SIGNOFF in box["needs"] for box in draft.boxes.values())
    plan.found.append(f"Made {counted(len(found), 'box', 'boxes')} of its task list, {signed} needing a sign-off.")
    if ticked := sum(task.is_ticked for task in found):
        plan.steps.append(
            f"A tick passes no box. For the {counted(ticked, 'ticked item')}, meet the needs or clear the tick:"
            " until then `check` reports it."
        )
