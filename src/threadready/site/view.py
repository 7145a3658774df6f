"""One proposal as its pages see it: the report, the addresses, and what every page opens with."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from threadready.findings import Finding, InputError, Place
from threadready.gate.report import Report
from threadready.kinds.restates import Restates
from threadready.kinds.value import Value
from threadready.load.comments import Comment, load_comments, threads
from threadready.load.metadata import CLOSED
from threadready.load.register import Objection
from threadready.mail.gate import include_mail
from threadready.markdown.document import Document
from threadready.markdown.outline import Heading
from threadready.proposal import Proposal
from threadready.repository.tree import NothingToJudgeError
from threadready.repository.urls import permalink
from threadready.rules.links import target_of
from threadready.site.past import Past
from threadready.site.plan import Plan
from threadready.text import without_addresses

OPEN_STATES = ("blocking", "unanswered", "open")


def thread_state(thread: list[Comment]) -> str:
    """A reply opens a settled thread again."""
    return "open" if any(comment.is_open for comment in thread) else thread[0].state


class Relative(NamedTuple):
    """A proposal that supersedes this one, or that it supersedes. `page` is None where this site lacks it."""

    title: str
    page: str | None


class _Report(Report):
    """Notes the files that each text links to, the mail included, since a change to one can change the verdict."""

    def __init__(self, proposal: Proposal) -> None:
        super().__init__(proposal)
        self.linked: set[str] = set()

    def text_findings(self, text: Document) -> Iterator[Finding]:
        urls = (link.url for link in text.outline.links if link.url[:1] != "#")
        self.linked.update(target[0] for url in urls if (target := target_of(url, text.path)))
        return super().text_findings(text)


class View:
    def __init__(self, proposal: Proposal, plan: Plan, past: Past) -> None:
        self.proposal, self.plan, self.past, self.revisions = proposal, plan, past, past.revisions
        self.report = _Report(proposal)
        include_mail(self.report)
        self.documents = plan.documents[proposal.id]
        self.objections = proposal.register.objections if proposal.register else ()
        self.threads: list[list[Comment]] = threads(load_comments(proposal.root, proposal.id))
        self.files: dict[str, Path] = {}
        self.inputs: set[str] = set()
        """Files of the workspace that the pages rest on, beside the proposal's own and those that it links to."""

    @property
    def authors(self) -> tuple[str, ...]:
        """`Name <address>` is shown as the name."""
        names = (re.sub(r"(?<=\S) ?<[^<>@]+@[^<>]+>", "", name) for name in self.proposal.metadata.authors)
        return tuple(map(without_addresses, names))

    def tab(self, name: str) -> str:
        return self.plan.page(self.proposal.id, name)

    def href(self, origin: str, target: str, anchor: str = "") -> str:
        fragment = f"#{quote(anchor)}" if anchor else ""
        return fragment if anchor and origin == target else self.plan.host.href(origin, target) + fragment

    @cached_property
    def readiness(self) -> str:
        report = self.report
        if self.proposal.metadata.status in CLOSED:
            return "closed"
        if not report.boxes:
            return "no boxes"
        if report.ready:
            return "ready"
        faults = {finding.rule for finding in report.gate_findings if finding.stops_the_mail}
        return "unverified" if faults <= {"repository-missing", "unobserved"} else "blocked"

    @property
    def has_readiness(self) -> bool:
        return bool(self.proposal.checks or self.report.findings)

    @property
    def boxes_passed(self) -> int:
        return sum(box.state == "passed" for box in self.report.boxes)

    @cached_property
    def other_findings(self) -> list[Finding]:
        """Those that belong to no check or box. With no boxes there is no gate, and so nothing blocks it."""
        report = self.report
        own = {finding for verdict in report.verdicts for finding in verdict.findings}
        return [
            finding for finding in (*report.findings, *(report.blockers if report.boxes else ())) if finding not in own
        ]

    @property
    def open_objections(self) -> list[Objection]:
        return [objection for objection in self.objections if objection.state in OPEN_STATES]

    @property
    def has_constitution(self) -> bool:
        return any(isinstance(check.kind, Restates) for check in self.proposal.checks)

    @cached_property
    def version(self) -> str:
        """As the documents state it, for a `value` check on a version."""
        for name, verdict in self.report.checks.items():
            if isinstance(kind := verdict.kind, Value) and (name == "version" or kind.origin.endswith(".version")):
                with suppress(NothingToJudgeError):
                    return kind.statements(verdict.case)[0][1]
        return ""

    @cached_property
    def relatives(self) -> dict[str, Relative]:
        names = (*self.proposal.metadata.supersedes, *self.proposal.metadata.superseded_by)
        return {name: Relative(self._title_of(name), self.plan.homes.get(name)) for name in names}

    def _title_of(self, proposal_id: str) -> str:
        checklist = self.proposal.workspace.checklists.get(proposal_id, "")
        self.inputs.update([checklist, *self.plan.documents.get(proposal_id, ())])
        with suppress(InputError):
            if proposal_id in self.plan.homes:
                return Proposal(self.proposal.workspace, proposal_id).metadata.title
        return proposal_id

    def section_at(self, place: Place) -> tuple[Document, Heading | None] | None:
        """The document and the heading that a line stands under."""
        document = next((document for document in self.proposal.documents if document.path == place.path), None)
        headings = document.outline.headings if document else []
        above = [heading for heading in headings if document and document.place(heading.start).line <= place.line]
        return (document, above[-1] if above else None) if document else None

    def place_href(self, origin: str, place: Place) -> str | None:
        """To the section of a document, or to a line of the implementation at the commit judged."""
        if found := self.section_at(place):
            return self.href(origin, self.documents[place.path], found[1].id if found[1] else "")
        source, tree = self.report.observation.source, self.report.observation.tree
        if source and source.web_url and tree and place.path in tree.repository.listing(tree.commit):
            is_ours = source.is_workspace and place.path in self.proposal.files
            return None if is_ours else f"{permalink(source.web_url, tree.commit, place.path)}#L{place.line}"
        return None

    def comment_links(self, document: Document) -> Callable[[Heading], str]:
        """For each heading, the address of a new issue or mail that names the section and the commit."""
        to = self.plan.host.comments_to or self.proposal.web_url or self.proposal.checklist.announce.to
        if not to.startswith(("https://", "http://")):
            opening, body = f"mailto:{quote(to.removeprefix('mailto:'), safe='@')}?subject=", "body"
        elif "gitlab" in to.split("/")[2]:
            opening, body = f"{to.rstrip('/')}/-/issues/new?issue%5Btitle%5D=", "issue%5Bdescription%5D"
        else:
            opening, body = f"{to.rstrip('/')}/issues/new?title=", "body"
        commit, pin = self.revisions[0].commit[:12] if self.revisions else "none", self.report.observation.commit
        opening += quote(f"[{self.proposal.id}] ")
        middle = f"&{body}={quote(f'Section: {document.path}#')}"
        closing = quote(f"\nCommit: {commit}\n" + f"Implementation: {pin}\n" * bool(pin))
        return lambda heading: f"{opening}{quote(heading.text)}{middle}{quote(heading.id)}{closing}"
