"""The list of proposals: the index page, proposals.json and the Atom feed."""

from functools import partial

import msgspec
from msgspec import Struct

from threadready.site import search
from threadready.site.page import Page
from threadready.site.plan import Plan
from threadready.site.templating import render
from threadready.site.view import View

VERSION = 1
FEED_ENTRIES = 50
_SUMMARY_CHARACTERS = 240


class Summary(Struct, frozen=True, kw_only=True):
    id: str
    title: str
    url: str = ""
    summary: str = ""
    status: str | None = None
    authors: tuple[str, ...] = ()
    readiness: str
    ready: bool = False
    boxes: int = 0
    boxes_passed: int = 0
    open_objections: int = 0
    version: str | None = None
    commit: str | None = None
    recorded_facts: bool = False
    updated: str | None = None
    supersedes: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()


def summary_of(view: View) -> Summary:
    metadata = view.proposal.metadata
    return Summary(
        id=view.proposal.id,
        title=metadata.title,
        summary=_opening(view),
        status=metadata.status,
        authors=view.authors,
        readiness=view.readiness,
        ready=view.readiness == "ready",
        boxes=len(view.report.boxes),
        boxes_passed=view.boxes_passed,
        open_objections=len(view.open_objections),
        version=view.version or None,
        commit=view.report.observation.commit,
        recorded_facts=view.report.observation.is_recorded,
        updated=view.revisions[0].date if view.revisions else None,
        supersedes=metadata.supersedes,
        superseded_by=metadata.superseded_by,
    )


def unreadable_summary(proposal_id: str) -> Summary:
    return Summary(id=proposal_id, title=proposal_id, readiness="unreadable")


def _opening(view: View) -> str:
    """The start of the first paragraph under Summary or Abstract."""
    design = view.proposal.design
    sections = (section for section in design.sections if section.heading.words.casefold() in ("summary", "abstract"))
    paragraphs = (block for section in sections for block in design.blocks(section) if block.kind == "Paragraph")
    text = " ".join(next((block.text for block in paragraphs), "").split())
    return text if len(text) <= _SUMMARY_CHARACTERS else f"{text[:_SUMMARY_CHARACTERS].rpartition(' ')[0]}…"


def listing(plan: Plan, summaries: list[Summary]) -> tuple[Page, dict[str, bytes]]:
    """The index page, and the two files for programs."""
    host, base = plan.host, plan.host.site_url
    rows = [msgspec.structs.replace(row, url=base + host.url(plan.homes[row.id])) for row in summaries]
    rows.sort(key=lambda row: row.updated or "9", reverse=True)
    data, feed = host.free("proposals.json"), host.free("proposals.atom")
    html = str(render("index.html", plan=plan, rows=rows, href=partial(host.href, plan.index), data=data, feed=feed))
    dated = [row for row in rows if row.updated][:FEED_ENTRIES]
    files = {
        data: msgspec.json.encode({"version": VERSION, "proposals": sorted(rows, key=lambda row: row.id)}),
        feed: render("feed.xml", host=host, rows=dated, index=host.url(plan.index), feed=feed).encode(),
    }
    return Page(
        plan.index, "Proposals", html, [search.Entry(location=host.url(plan.index), title="Proposals", text="")]
    ), files
