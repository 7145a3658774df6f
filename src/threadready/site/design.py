"""A document's page: its text, its contents, and the checks, objections and comments beside what they concern."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from html import escape
from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from threadready.kinds.restates import Restates
from threadready.markdown.document import Document
from threadready.markdown.outline import Heading
from threadready.site.links import Links
from threadready.site.markup import to_html
from threadready.site.page import ASSETS
from threadready.site.templating import render
from threadready.site.view import OPEN_STATES, View, thread_state


def document_values(view: View, document: Document) -> dict[str, Any]:
    page, headings = view.documents[document.path], document.outline.headings
    # The page's head shows the title, so the text need not.
    titles = (view.proposal.metadata.title, document.title if document is not view.proposal.design else None)
    is_title = headings and headings[0].level == 1 and (headings[0].text in titles or _has_one_title(headings))
    title = headings[0] if is_title else None
    notes, still_open = _objection_notes(view, document)
    for offset, note in _check_notes(view, document):
        notes[offset] = note + notes[offset]
    for offset, note in _comment_notes(view, document):
        notes[offset] += note

    comment_link = view.comment_links(document)

    def tools(heading: Heading) -> str:
        comment = escape(comment_link(heading))
        return (
            f'<span class="tr-tools"><a href="#{quote(heading.id)}" aria-label="Link to this section"></a>'
            f'<a href="{comment}" aria-label="Comment on this section"></a></span>'
        )

    text = to_html(document, Links(view, page, document), tools, notes, without=title)
    if 'class="tr-diagram"' in text:
        from threadready.diagrams import mermaid_script

        view.files[f"{ASSETS}/mermaid.js"] = mermaid_script()
    listed = [heading for heading in headings if heading is not title and heading.id and heading.text]
    return {"text": Markup(text), "anchor": title.id if title else "", "contents": contents(listed, still_open)}


def _has_one_title(headings: list[Heading]) -> bool:
    return all(heading.level > 1 for heading in headings[1:])


def contents(headings: list[Heading], still_open: Counter[int]) -> Markup:
    """The two highest levels, and any heading with open objections."""
    levels = sorted({heading.level for heading in headings})[:2]
    links = []
    for heading in headings:
        if (count := still_open[heading.start]) or heading.level in levels:
            deeper = ' class="tr-deeper"' * (heading.level > levels[0])
            mark = f' <span class="tr-count">{count} open</span>' if count else ""
            links.append(f'<a href="#{quote(heading.id)}"{deeper}>{escape(heading.text)}{mark}</a>')
    return Markup("".join(links))


def fragment(view: View, page: str, markdown: str) -> Markup:
    """Markdown from the register, as it shows on `page`."""
    text = Document(view.proposal.register.path if view.proposal.register else "", markdown.encode())
    return Markup(to_html(text, Links(view, page, text)))


def sections_named(view: View, name: str) -> list[tuple[Document, Heading]]:
    """In the first document that has any."""
    found = (
        [(document, section.heading) for section in document.find_sections(name)]
        for document in view.proposal.documents
    )
    return next(filter(None, found), [])


def _objection_notes(view: View, document: Document) -> tuple[defaultdict[int, str], Counter[int]]:
    page, notes, still_open = view.documents[document.path], defaultdict[int, str](str), Counter[int]()
    for objection in sorted(view.objections, key=lambda objection: objection.state not in OPEN_STATES):
        named = (found for name in objection.sections for found in sections_named(view, name))
        for start in {heading.start for owner, heading in named if owner is document}:
            href = view.href(page, view.tab("register"), objection.id)
            question = fragment(view, page, objection.question)
            notes[start] += str(render("objection-note.html", objection=objection, question=question, href=href))
            still_open[start] += objection.state in OPEN_STATES
    return notes, still_open


def _check_notes(view: View, document: Document) -> Iterator[tuple[int, str]]:
    """The verdict of each check on a section, beside that section."""
    for name, verdict in view.report.checks.items():
        section = getattr(verdict.kind, "section", None)
        target = ("constitution", "") if isinstance(verdict.kind, Restates) else ("readiness", f"check-{name}")
        href = view.href(view.documents[document.path], view.tab(target[0]), target[1])
        for owner, heading in sections_named(view, section) if isinstance(section, str) else ():
            if owner is document:
                yield heading.start, str(render("check-note.html", verdict=verdict, href=href))


def _comment_notes(view: View, document: Document) -> list[tuple[int, str]]:
    threads = [thread for thread in view.threads if thread[0].path == document.path and thread_state(thread) == "open"]
    if not threads:
        return []
    from threadready.review.follow import follow

    spots = follow([thread[0] for thread in threads], document)
    placed = ((spots[thread[0].id], thread) for thread in threads if thread[0].id in spots)
    return [
        (spot.offset, str(render("comment-note.html", thread=thread, changed=spot.changed))) for spot, thread in placed
    ]
