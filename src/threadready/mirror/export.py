"""A proposal's mirror, made from a commit."""

from typing import NamedTuple
from urllib.parse import quote

from threadready.files import digest, inside, read_bytes
from threadready.findings import Finding, InputError, Place, error, warning
from threadready.limits import MIB
from threadready.markdown.document import Document
from threadready.mirror.ast import Converter, Json, element, link, styled, words
from threadready.mirror.layout import Layout
from threadready.mirror.model import Piece
from threadready.mirror.pandoc import write_docx
from threadready.mirror.pictures import Drawn, NotDrawnError, draw
from threadready.mirror.provenance import ADVICE, PROPERTY, Provenance
from threadready.proposal import Proposal
from threadready.rules.links import target_of

PICTURE_BYTES = 20 * MIB
_SCHEMES = ("http:", "https:", "mailto:", "ftp:")


class Mirror(NamedTuple):
    data: bytes
    commit: str
    warnings: list[Finding]
    is_draft: bool


def export(proposal: Proposal, commit: str | None = None, *, allow_draft: bool = False) -> Mirror:
    """Of HEAD, or of `commit`. Writes nothing."""
    history, design = proposal.workspace.history, proposal.design
    commit = commit or (history and history.head) or ""
    shown = [design.path, *_pictures(proposal)]
    uncommitted = (
        history.uncommitted([*shown, *(real_path(proposal, path) for path in shown)]) if history and commit else shown
    )
    if uncommitted and not allow_draft:
        hint = "Commit it, so that comments can find their way back. For a copy marked as a draft, give --draft."
        raise InputError(
            error("input", Place(path), f"{path} has changes that are not committed.", hint) for path in uncommitted
        )
    return _Export(proposal, commit, bool(uncommitted)).mirror()


def real_path(proposal: Proposal, path: str) -> str:
    """Behind any symbolic link, of which git holds only the name. InputError where that is outside the workspace."""
    return inside(proposal.root, path, Place(proposal.design.path)).relative_to(proposal.root).as_posix()


def _pictures(proposal: Proposal) -> list[str]:
    design, paths = proposal.design, []
    for url, _, is_image in design.outline.links:
        if is_image and (target := target_of(url, design.path)):
            try:
                real_path(proposal, path := proposal.workspace.own_path(target[0]))
            except InputError:
                continue
            paths.append(path)
    return paths


class _Export:
    def __init__(self, proposal: Proposal, commit: str, is_draft: bool) -> None:
        self._proposal, self._commit, self._is_draft = proposal, commit, is_draft
        self._document = Document(proposal.design.path, self._read(proposal.design.path))
        self._layout = Layout(self._document)
        self._headings = {paragraph.anchor for paragraph in self._layout.written} - {""}
        self._files: dict[str, bytes] = {}
        self._dead_links: list[int] = []
        self._warnings = [self._warning(*omission) for omission in self._layout.omissions]

    def mirror(self) -> Mirror:
        proposal, document = self._proposal, self._document
        origin = Provenance(proposal.id, document.path, self._commit, digest(document.data)[:12] * self._is_draft)
        blocks = [self._banner(origin), *Converter(self._layout, self._draw, self._target).blocks(self._layout.body)]
        if self._dead_links:
            message = f"Links to other files are plain text in the mirror ({len(self._dead_links)} of them)."
            hint = "Give the repository a remote named origin, or set `published` in the checklist."
            self._warnings.append(self._warning(self._dead_links[0], message, hint))
        data = write_docx(blocks, {PROPERTY: str(origin)}, self._files, proposal.metadata.title)
        return Mirror(data, self._commit, sorted(self._warnings, key=lambda found: found.line), self._is_draft)

    def _banner(self, origin: Provenance) -> Json:
        inlines = [element("Strong", words(str(origin))), *words(f"\n{ADVICE}")]
        url = self._commit and self._proposal.permalink(self._commit, origin.path)
        return styled("Provenance", inlines + ([*words(": "), link(words(url), url)] if url else words(".")))

    def _read(self, path: str) -> bytes:
        real, history = real_path(self._proposal, path), self._proposal.workspace.history
        if self._is_draft or not history:
            return read_bytes(self._proposal.root / real, path, limit=PICTURE_BYTES)
        if (data := history.read(self._commit, real)) is None:
            raise InputError.at(Place(path), f"The commit has no file {path}.", "Correct the path, or commit the file.")
        if len(data) > PICTURE_BYTES:
            raise InputError.at(Place(path), f"{path} is larger than {PICTURE_BYTES // MIB} MiB.", "Make it smaller.")
        return data

    def _warning(self, offset: int, message: str, hint: str) -> Finding:
        return warning("mirror-omits", self._document.place(offset), message, hint)

    def _draw(self, piece: Piece) -> Drawn | str:
        picture, place = piece.value, self._document.place(piece.start)
        target = target_of(picture.source, self._document.path) if picture.form == "file" else None
        try:
            content = self._read(self._proposal.workspace.own_path(target[0])) if target else None
            drawn = draw(picture, content, f"picture{len(self._files) + 1}", place)
        except (InputError, NotDrawnError) as failure:
            reason = failure.findings[0].message if isinstance(failure, InputError) else str(failure)
            hint = "Commit it to the workspace as PNG, JPEG, GIF or SVG, or leave the note that stands in its place."
            self._warnings.append(self._warning(piece.start, f"This picture is not in the mirror. {reason}", hint))
            source = "" if picture.form == "svg" or picture.source.startswith("data:") else picture.source
            return (
                " ".join(filter(None, (picture.description, "\n" * (picture.form == "mermaid") + source)))
                or "a drawing"
            )
        self._files[drawn.name] = drawn.data
        hint = "Put it into the drawing itself, or commit the picture as PNG."
        self._warnings += [
            self._warning(piece.start, f"This drawing is incomplete: {loss}.", hint) for loss in drawn.losses
        ]
        return drawn

    def _target(self, url: str, offset: int) -> str | None:
        """An address that works away from the repository."""
        if not (target := target_of(url, self._document.path)):
            address = f"https:{url}" if url.startswith("//") else url
            if address.lower().startswith(_SCHEMES):
                return quote(address, safe="%/:=&?~#+!$,;'@()*[]")
            if url:
                message = f"The link to {url[:80]} is plain text in the mirror."
                self._warnings.append(self._warning(offset, message, "Link to a web page or a mail address."))
            return None
        path, fragment = target
        if path == self._document.path and (heading := {fragment, fragment.lower()} & self._headings):
            return f"#{min(heading)}"
        if self._commit and (page := self._proposal.permalink(self._commit, self._proposal.workspace.own_path(path))):
            return f"{page}#{quote(fragment)}" if fragment else page
        self._dead_links.append(offset)
        return None
