"""The site in real Chromium, from servers that these tests start on the loopback address."""

import socket
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright
from support import need_program, node_package_file

TABS = ("", "readiness/", "register/", "constitution/", "evidence/", "api/", "revisions/")
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=need_program("chromium", "chromium-browser", "google-chrome"))


@pytest.fixture(scope="module")
def url(site):
    """Under a sub-path."""
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site.folder.parent)
    ) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.folder.name}/"
        server.shutdown()


@contextmanager
def watched(browser, url, **options):
    """A page that must log no error, open no dialog and ask for nothing outside `url`."""
    faults = []
    with browser.new_context(**options) as context:
        context.route(
            lambda asked: not asked.startswith(url), lambda route: (faults.append(route.request.url), route.abort())
        )
        context.on("console", lambda message: message.type == "error" and faults.append(message.text))
        context.on("weberror", lambda failure: faults.append(failure.error))
        context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        yield context.new_page()
    assert faults == []


def test_a_reviewer_finds_the_way_round(browser, url):
    with watched(browser, url) as page:
        page.goto(url)
        rows = page.locator("tbody th:visible a")
        page.get_by_role("button", name="Proposal").click()
        expect(rows).to_have_text(["Older plan", "Saving <em>state</em> & more"])
        page.get_by_role("button", name="Proposal").click()
        expect(rows.last).to_have_text("Older plan")
        page.get_by_label("Status").select_option("superseded")
        page.reload()
        expect(rows).to_have_text(["Older plan"])
        page.get_by_label("Status").select_option("")
        page.get_by_label("Filter").fill("checkpoints ledger")
        rows.click()
        expect(page.locator(".tr-diagram img:visible")).to_have_count(1)
        assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
        page.get_by_role("link", name="O1").first.click()
        expect(page.locator(":target")).to_contain_text("Why a List<T>?")
        page.get_by_label("State").select_option("answered")
        expect(page.locator(".tr-card:visible")).to_have_count(1)


def test_search_finds_a_section(browser, url):
    with watched(browser, url) as page:
        page.goto(url)
        page.get_by_placeholder("Search").press_sequentially("sponsor")
        page.locator(".md-search-result a[href*='#O2']").click()
        expect(page.locator(":target")).to_contain_text("Who maintains it?")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1300), ("dark", 375)])
def test_every_page_is_accessible_and_fits(browser, url, scheme, width):
    axe = node_package_file("axe-core/axe.min.js").read_text()
    with watched(browser, url, color_scheme=scheme, viewport={"width": width, "height": 800}) as page:
        for path in ("", "older/", *(f"proposals/saving/{tab}" for tab in TABS)):
            page.goto(url + path)
            expect(page.locator(".tr-diagram:not(:has(img))")).to_have_count(0)
            page.evaluate(axe)
            found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
            grave = [fault for fault in found if fault["impact"] in ("serious", "critical")]
            assert [(path, fault["id"], fault["nodes"][0]["html"]) for fault in grave] == []
            assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_phone_hides_no_evidence_off_to_the_side(browser, url):
    with watched(browser, url, viewport={"width": 320, "height": 800}) as page:
        page.goto(f"{url}proposals/saving/evidence/")
        edges = page.locator(".tr-matrix td, .tr-chart").evaluate_all(
            "all => all.map(e => e.getBoundingClientRect().right)"
        )
        assert len(edges) == 4
        assert max(edges) <= 320


@contextmanager
def served(workspace):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = [sys.executable, "-m", "mkdocs", "serve", "--strict", "-a", address]
    with subprocess.Popen(command, cwd=workspace.path, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("Serving on" in line for line in server.stderr)
            yield f"http://{address}/"
        finally:
            server.send_signal(2)


def test_the_open_page_follows_edits_and_survives_a_broken_file(browser, copy):
    workspace = copy.workspace
    with served(workspace) as url, browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{url}proposals/saving/register/")
        article = page.locator("article")
        workspace.edit("register/saving.yml", "a sponsor", "a mentor")
        expect(article).to_contain_text("We ask for a mentor.")
        workspace.edit("checklist/saving.yml", "api: [stores]", "api: [stores")
        expect(article).to_contain_text("checklist/saving.yml:4")
        workspace.edit("checklist/saving.yml", "api: [stores", "api: [stores]")
        expect(article).to_contain_text("We ask for a mentor.")
        page.get_by_role("link", name="Constitution").click()
        copy.implementation.edit("RULES.md", "never", "seldom")
        copy.implementation.commit()
        expect(page.locator("ins")).to_have_text("seldom")
        page.goto(f"{url}older/")
        workspace.edit("docs/older.md", "Text.", "New words.")
        expect(article).to_contain_text("New words.")
        workspace.write({"docs/guide.md": "# A guide\n"})
        expect(page.locator(".md-tabs")).to_contain_text("A guide")
