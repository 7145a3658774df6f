"""What an announcement's template can draw on. Every value is Markdown."""

import posixpath
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from threadready.artifacts.model import Artifact, count_tests
from threadready.findings import counted
from threadready.gate.evidence import provenance
from threadready.gate.report import Report
from threadready.load.register import Objection
from threadready.mail import excerpts
from threadready.mail.checking import implementation_commit
from threadready.mail.citing import register_markdown
from threadready.mail.headers import author_names, signature_of, title_of
from threadready.mail.template import AwaitedLink, Names, NotText
from threadready.markdown.escape import escape
from threadready.patterns import clean_path
from threadready.repository.tree import NothingToJudgeError
from threadready.repository.urls import permalink
from threadready.text import listed


@dataclass(frozen=True, repr=False)
class Entry(NotText):
    """The public part of a register entry. The notes are not here, so no template can reach them."""

    id: str
    question: str
    answer: str
    open: str


@dataclass(frozen=True, repr=False)
class Evidence(NotText):
    name: str
    summary: str
    url: str


class Values(NotText):
    """`missing` gathers the implementation's files that the template links to, and that are not there."""

    def __init__(self, report: Report, commit: str | None, mirror_url: str) -> None:
        self.report, self.proposal, self.commit, self.mirror_url = report, report.proposal, commit, mirror_url
        self.implementation_commit = implementation_commit(report, commit)
        self.missing: list[str] = []

    def by_name(self) -> dict[str, object]:
        proposal, design = self.proposal, self.proposal.design
        objections = proposal.register.objections if proposal.register else ()
        document_url = self.commit and proposal.permalink(self.commit, design.path)
        implementation_url = self._implementation_url("")
        # The sandbox lets a template read a method's attributes, but none that lead back to this object.
        return {
            "title": escape(title_of(proposal)),
            "authors": Names(map(escape, author_names(proposal))),
            "signature": escape(signature_of(proposal)),
            "tracking": listed([name if "://" in name else escape(name) for name in proposal.metadata.tracking]),
            "section": self._section,
            "summary": excerpts.summary(design),
            "asks": excerpts.asks(design),
            "objections": list(map(self._entry, objections)),
            "open_questions": [self._entry(entry) for entry in objections if entry.open and not entry.resolution],
            "evidence": self.evidence,
            "mirror_url": self.mirror_url or AwaitedLink(),
            "document_url": document_url or escape(design.path),
            "document_commit": _cited(self.commit, document_url),
            "implementation_url": implementation_url,
            "implementation_commit": _cited(self.implementation_commit, implementation_url),
            "implementation_link": self._implementation_link,
        }

    def _section(self, name: str | int, paragraphs: int | None = None) -> str:
        try:
            document, section = self.report.case.section(str(name))
        except NothingToJudgeError as nothing:
            raise ValueError(f"{nothing.message} {nothing.hint}") from None
        blocks = document.blocks(section)
        chosen = blocks if paragraphs is None else excerpts.opening(blocks, paragraphs)
        return excerpts.excerpt(document, chosen, self.proposal.design.path)

    def _entry(self, entry: Objection) -> Entry:
        texts = (entry.question, entry.answer, entry.open)
        return Entry(entry.id, *(register_markdown(self.proposal, text) for text in texts))

    def _implementation_url(self, path: str) -> str:
        source, commit = self.report.observation.source, self.implementation_commit
        if not (source and source.web_url and commit):
            return ""
        return permalink(source.web_url, commit, posixpath.join(source.root, path).rstrip("/"))

    def _implementation_link(self, target: str) -> str:
        name, mark, fragment = target.partition("#")
        path, tree = clean_path(name), self.report.observation.tree
        if tree and not any(each == path or each.startswith(f"{path}/") for each in tree.paths):
            self.missing.append(path)
        url = self._implementation_url(path)
        return url and url + mark + fragment

    @cached_property
    def evidence(self) -> list[Evidence]:
        """Only what counts today: a stale or altered result is not offered to the list."""
        found = []
        for name, artifacts, _, fault in provenance(self.report):
            if fault is None:
                link = excerpts.relative_link(posixpath.commonpath(list(artifacts)) or ".", self.proposal.design.path)
                found.append(Evidence(escape(name), _contents(name, artifacts.values()), link))
        return found


def _contents(name: str, artifacts: Collection[Artifact]) -> str:
    counts = count_tests([test for artifact in artifacts for test in artifact.tests or ()])
    passed = counts["passed"] if "test" in name.lower() else counted(counts["passed"], "test")
    parts = [f"{passed} passed"] if counts["tests"] else []
    parts += [f"{counts[outcome]} {outcome}" for outcome in ("failed", "errored", "skipped") if counts[outcome]]
    runs = sum(len(artifact.measurements or ()) for artifact in artifacts)
    return ", ".join([*parts, *[counted(runs, "measurement")] * bool(runs)])


def _cited(commit: str | None, url: str | None) -> str:
    """Short where a link beside it holds the whole id."""
    return (commit or "")[: 12 if url else None]
