"""All pages of one proposal."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from threadready.findings import Finding, InputError
from threadready.gate.source import Source
from threadready.patterns import clean_path, literal_prefix
from threadready.proposal import Proposal
from threadready.repository.fetch import copy_folder
from threadready.repository.urls import is_url
from threadready.site import search, watch
from threadready.site.api import api_values
from threadready.site.constitution import restated
from threadready.site.design import document_values, fragment, sections_named
from threadready.site.listing import Summary, summary_of, unreadable_summary
from threadready.site.page import Page
from threadready.site.past import Past
from threadready.site.plan import Plan
from threadready.site.revisions import Baseline, comparisons
from threadready.site.templating import render
from threadready.site.view import View
from threadready.workspace import Workspace


class Order(NamedTuple):
    """A proposal to render, with what git says of its documents."""

    proposal_id: str
    past: Past


class Rendered(NamedTuple):
    """`inputs` are the paths to watch for it, beside its own files in checklist/ and register/."""

    summary: Summary
    pages: list[Page]
    files: dict[str, Path]
    inputs: set[str]
    unreadable: tuple[Finding, ...] = ()


class Tab(NamedTuple):
    """`template` is also given whatever `values` returns."""

    label: str
    path: str
    template: str
    values: Callable[[], dict[str, Any]] = dict
    tally: str = ""


def render_batch(
    plan: Plan, implementation: Path | None, tags: list[Baseline], orders: Sequence[Order]
) -> list[Rendered]:
    with closing(Workspace(plan.root, implementation)) as workspace:
        workspace.use_cache = True
        return [_render(workspace, plan, tags, order) for order in orders]


def _render(workspace: Workspace, plan: Plan, tags: list[Baseline], order: Order) -> Rendered:
    inputs, repositories = set(plan.documents[order.proposal_id]), set[Path]()
    try:
        proposal = Proposal(workspace, order.proposal_id)
        inputs |= set(_inputs(proposal))
        repositories = set(_repositories(proposal))
        view = View(proposal, plan, order.past)
        tabs = list(_tabs(view, tags))
        pages = [_page(view, tabs, tab) for tab in tabs]
        summary, linked = summary_of(view), map(view.proposal.workspace.own_path, view.report.linked)
        inputs.update(view.inputs, *(_behind_link(plan.root, path) for path in linked))
        return Rendered(summary, pages, view.files, _watched(workspace, inputs, repositories))
    except InputError as failure:
        inputs |= {finding.path for finding in failure.findings}
        pages, watched = _error_pages(plan, order.proposal_id, failure), _watched(workspace, inputs, repositories)
        return Rendered(unreadable_summary(order.proposal_id), pages, {}, watched, failure.findings)


def _behind_link(root: Path, path: str) -> list[str]:
    """Of a linked folder, only its presence and its README count."""
    is_folder = os.path.isdir(f"{root}/{path}")  # noqa: PTH112
    return [path + watch.PRESENCE, f"{path}/README.md", f"{path}/readme.md"] if is_folder else [path]


def _watched(workspace: Workspace, inputs: set[str], repositories: set[Path]) -> set[str]:
    paths = (os.path.normpath(f"{workspace.root}/{path}") for path in inputs if "\0" not in path)
    watched = {path for path in paths if os.path.realpath(path).startswith(f"{workspace.links.top}{os.sep}")}
    return watched.union(*map(watch.refs_of, repositories))


def _inputs(proposal: Proposal) -> Iterator[str]:
    yield from proposal.files
    for globs in proposal.evidence.values():
        # A glob's folder is watched, so that a new report is noticed.
        paths = map(clean_path, globs)
        yield from (path if literal_prefix(path) == path else literal_prefix(path).rpartition("/")[0] for path in paths)


def _repositories(proposal: Proposal) -> Iterator[Path]:
    if proposal.checklist.boxes and proposal.workspace.history:
        yield proposal.workspace.history.repository.folder
    if settings := proposal.implementation:
        repository = Source(proposal, settings).repository
        absent = (
            copy_folder(settings.repo) if is_url(settings.repo) else os.path.normpath(proposal.root / settings.repo)
        )
        yield repository.folder if repository else Path(absent)


def _tabs(view: View, tags: list[Baseline]) -> Iterator[Tab]:
    proposal = view.proposal
    for document in {document.path: document for document in proposal.documents}.values():
        label = "Design" if document.path == proposal.design.path else _shortened(document.title, proposal)
        yield Tab(label, view.documents[document.path], "document.html", partial(document_values, view, document))
    if view.has_readiness:
        tally = f"{view.boxes_passed}/{len(view.report.boxes)}" if view.report.boxes else ""
        yield Tab("Readiness", view.tab("readiness"), "readiness.html", tally=tally)
    if proposal.register or view.threads:
        page = view.tab("register")
        values = {"fragment": partial(fragment, view, page), "sections_named": partial(sections_named, view)}
        yield Tab("Objections", page, "register.html", values.copy, f"{len(view.open_objections)} open")
    if view.has_constitution:
        yield Tab("Constitution", view.tab("constitution"), "constitution.html", lambda: {"checks": restated(view)})
    if proposal.evidence:
        from threadready.site.evidence import evidence_values

        yield Tab("Evidence", view.tab("evidence"), "evidence.html", partial(evidence_values, view))
    if proposal.checklist.api:
        yield Tab("API", view.tab("api"), "api.html", partial(api_values, view))
    if compared := comparisons(view, tags):
        yield Tab("Revisions", view.tab("revisions"), "revisions.html", lambda: {"comparisons": compared})


def _shortened(title: str, proposal: Proposal) -> str:
    """A companion's title often goes on to name the proposal, which its tab need not."""
    words = title.partition(": ")[0].partition(" for ")[0]
    return words if len(words) <= 24 and words not in proposal.metadata.title else title


def _page(view: View, tabs: list[Tab], tab: Tab) -> Page:
    title = view.proposal.metadata.title
    title = title if tab is tabs[0] else f"{tab.label}: {title}"
    href = partial(view.href, tab.path)
    html = str(render(tab.template, view=view, tabs=tabs, page=tab.path, href=href, **tab.values()))
    # Removed words would lead a search to what the proposal no longer says.
    entries = [] if tab.template == "revisions.html" else search.entries(title, html, view.plan.host.url(tab.path))
    return Page(tab.path, title, html, entries)


def _error_pages(plan: Plan, proposal_id: str, failure: InputError) -> list[Page]:
    """At the address of each of its pages, so that whichever is open in the author's browser shows the error."""
    tabs = ("readiness", "register", "constitution", "evidence", "api", "revisions") if plan.host.is_preview else ()
    paths = {
        plan.homes[proposal_id],
        *plan.documents[proposal_id].values(),
        *(plan.page(proposal_id, tab) for tab in tabs),
    }
    return [error_page(plan, path, proposal_id, failure) for path in sorted(paths)]


def error_page(plan: Plan, path: str, title: str, failure: InputError) -> Page:
    href = partial(plan.host.href, path)
    return Page(
        path, title, str(render("unreadable.html", plan=plan, href=href, title=title, findings=failure.findings)), []
    )
