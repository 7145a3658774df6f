"""Adopting a collection where it lies: a checklist for each proposal, and no edit to any."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from threadready.adopt.draft import Draft
from threadready.adopt.plan import Plan
from threadready.files import read_inside
from threadready.findings import InputError, Place, counted, some
from threadready.load.collections import FOLDER_LEADS, KEP_FILE, proposal_id
from threadready.markdown import is_markdown
from threadready.markdown.document import Document

_NOT_A_PROPOSAL = re.compile(r"readme|index|faq|contributing|changelog|summary|toc|licen[cs]e|code.of.conduct", re.I)
_TEMPLATE = re.compile(r"(?:[0nx]+[-_])?(?:(?:kep|adr|madr|rfc|kip|proposal|design)[-_])?_?templates?", re.I)
_HIDDEN = re.compile(r"(?:^|/)(?:\.|node_modules/)")
_NUMBERED = re.compile(r"(?:[a-z]+-)?\d+[-_]", re.I)


def adopt_folder(plan: Plan, folder: str, repo: str) -> None:
    paths = [path for path in markdown_files(plan.root, folder) if _is_readable(plan, str(path))]
    proposals = group(plan.root, PurePosixPath(folder), paths)
    if not proposals:
        hint = "Name a folder of Markdown proposals, or one document."
        raise InputError.at(Place(folder), f"{folder} holds no proposals.", hint)
    new = [design for design in proposals if str(design) not in plan.adopted]
    for design in new:
        draft = Draft(str(design), list(map(str, proposals[design])), repo)
        plan.add(f"checklist/{plan.free_id(proposal_id(draft.design))}.yml", draft.text())
    before = f"; {len(proposals) - len(new)} already had a checklist" * (len(new) < len(proposals))
    plan.found.append(f"Adopted {counted(len(new), 'proposal')} from {folder}{before}.")
    if rest := sorted(set(paths).difference(proposals, *proposals.values())):
        plan.found.append(f"Left out as indexes and templates: {some(list(map(str, rest)))}.")


def markdown_files(root: Path, folder: str, *, deep: bool = True) -> list[PurePosixPath]:
    entries = (root / folder).glob("**/*" if deep else "*")
    found = (file for file in entries if is_markdown(file.name))
    shown = (file for file in found if not _HIDDEN.search(file.relative_to(root / folder).as_posix()))
    return sorted(PurePosixPath(file.relative_to(root).as_posix()) for file in shown if not file.is_symlink())


def read_document(root: Path, path: str) -> Document:
    """Refused now, before a checklist names it, where loading the proposal would refuse it."""
    document = Document(path, read_inside(root, path))
    if not document.text.strip():
        raise InputError.at(Place(path), f"{path} is empty.", "Write it, or start one with `threadready new`.")
    if not path.isprintable() or "\\" in path:
        raise InputError.at(Place(ascii(path)), "A checklist cannot hold this file's name.", "Rename the file.")
    document.regions  # noqa: B018 - raises for an unpaired comment
    return document


def _is_readable(plan: Plan, path: str) -> bool:
    """One bad file is no reason to refuse hundreds."""
    try:
        read_document(plan.root, path)
    except InputError as failure:
        plan.found.append(f"Left out {failure.findings[0].place}: {failure.findings[0].message}")
        return False
    return True


def group(root: Path, top: PurePosixPath, paths: list[PurePosixPath]) -> dict[PurePosixPath, list[PurePosixPath]]:
    """Each proposal's design document, with the companions that lie in its folder."""
    paths = [path for path in paths if not any(map(_TEMPLATE.fullmatch, path.relative_to(top).with_suffix("").parts))]
    # An RFC keeps its further files in a folder of its own name.
    owners = {path.with_suffix(""): path for path in paths} | dict(_folder_proposals(root, top, paths))
    proposals: dict[PurePosixPath, list[PurePosixPath]] = {}
    for path in paths:
        owner = next((owners[folder] for folder in path.parents if folder in owners), None)
        if owner and owner != path:
            proposals.setdefault(owner, []).append(path)
        elif owner or not _NOT_A_PROPOSAL.fullmatch(path.stem):
            proposals.setdefault(path, [])
    return proposals


def _folder_proposals(
    root: Path, top: PurePosixPath, paths: list[PurePosixPath]
) -> Iterator[tuple[PurePosixPath, PurePosixPath]]:
    """The folders that are one proposal each, with the document that leads each."""
    leads = [path for path in paths if path.stem.lower() in FOLDER_LEADS]
    keps = [path for path in leads if path.stem.lower() == "readme" and (root / path.parent / KEP_FILE).exists()]
    if keps:
        yield from ((path.parent, path) for path in keps)
        return
    # A README beside numbered documents, or above other READMEs, is their index.
    indexes = {top, *(path.parent for path in paths if _NUMBERED.match(path.name))}
    indexes.update(folder for path in leads for folder in path.parent.parents if not _NUMBERED.match(folder.name))
    for path in sorted(leads, key=lambda path: -FOLDER_LEADS.index(path.stem.lower())):
        if path.parent not in indexes:
            yield path.parent, path
