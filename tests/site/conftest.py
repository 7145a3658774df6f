"""One workspace with every kind of page, built by the real engine."""

import json
import logging
import shutil
from types import SimpleNamespace

import lxml.html
import pytest
from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config import load_config
from support import Repo

from threadready.site.settings import starter

CONSTITUTION = """
    # Rules

    1. **Atomic saves.** A store never exposes half of a `Checkpoint`.
    2. **Bounded replay.** A worker must save after every 1000 events.
    3. **Small records.** A record holds at most 100 KiB of <img src=x onerror=alert(1)> text.
"""
PACKAGE = '''
    """Stores. <script>alert("docstring")</script>"""

    raise SystemExit("this package must never be imported")


    def save(offset: int, note: str = "<b>") -> bool:
        """Write a checkpoint.

        Args:
            offset: Where to resume.
            missing: Not a parameter.
        """
'''
DESIGN = """
    ---
    title: Saving <em>state</em> & more
    status: discussion
    authors: [The author]
    supersedes: [older]
    ---
    # Saving state

    Describes: version 1.2.0

    ## 1. Summary

    Workers keep a ledger of checkpoints, as §2 promises and O1 asks.
    Recovery takes [4 ms](../evidence/bench.json#recover). See [the code](https://github.com/example/stores/blob/main/stores/__init__.py#L6),
    [the register](../register/saving.yml), [the older proposal](../docs/older.md#why) and [the notes](../notes.txt).

    ![A plan](plan.png) ![A sketch](sketch.svg) ![A badge](https://example.org/badge.png)

    ```mermaid
    graph LR; Log --> View
    ```

    ## 2. Rules

    1. **Atomic saves.** A store never exposes half of a `Checkpoint`.
    2. **Bounded replay.** A worker must save after every 500 events.

    | store | durable |
    |---|---|
    | file | yes |

    - [ ] Decide on the format.
"""
CHECKLIST = """
    design: text/saving.md
    published: https://github.com/example/designs
    implementation: {repo: "https://github.com/example/stores", ref: main}
    api: [stores]
    evidence: {tests: evidence/*.xml, bench: evidence/bench.json}
    checks:
      version: {kind: value, stated: 'Describes: version (\\S+)', source: "pyproject.toml#project.version"}
      rules:
        kind: restates
        section: "2"
        source: RULES.md
        waive: [{clause: Small records, reason: A tuning default.}]
        backed_by: [{clause: Atomic saves, evidence: tests, tests: ["test_save[file]"]}]
    boxes:
      matrix:
        title: Every store passes
        needs:
          - kind: tests
            evidence: tests
            matrix: {name: "test_{scenario}[{store}]", axes: {scenario: [save], store: [file, memory, tape]}}
            skips: [{cell: {store: memory}, reason: Memory is lost.}]
      speed:
        needs: [{kind: benchmark, evidence: bench, budgets: {recover: [median < 5 ms, median < 2 ms]}}]
      signed:
        needs: [{kind: signoff, section: "2"}]
"""
REGISTER = """
    objections:
      - {id: O1, question: 'Why a List<T>?', answer: 'See §2. <img src=x onerror=alert(1)>', sections: ["2"]}
      - id: O2
        question: Who maintains it?
        open: We ask for a sponsor.
        sections: [Summary]
        raised_by: Reviewer A <raiser@example.org>
        notes: PRIVATE-NOTE
"""
COMMENTS = """
    version: 1
    comments:
      - {id: c1, state: open, author: Reviewer B, text: '<b>Which</b> ledger? Mail commenter@example.org',
         quote: a ledger of checkpoints, before: 'Workers keep ', path: text/saving.md, line: 13}
"""
REPORT = """
    <testsuite name="s" hostname="PRIVATE-HOST">
      <testcase classname="t" name="test_save[file]"/>
      <testcase classname="t" name="test_save[memory]"><skipped/></testcase>
      <testcase classname="t" name="&lt;img src=x onerror=alert(1)&gt;"><failure message="PRIVATE-OUTPUT"/></testcase>
    </testsuite>
"""
BENCH = {"results": [{"command": "recover", "median": 0.004, "mean": 0.004, "times": [0.003, 0.004, 0.005]}]}
PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
    "0000000d4944415478da6364f8cf500f00038601805a347d6b0000000049454e44ae426082"
)


class Built:
    def __init__(self, folder):
        self.folder = folder

    def page(self, url=""):
        return lxml.html.parse(self.folder / url / "index.html").getroot()

    def texts(self, url, query):
        return [" ".join(element.text_content().split()) for element in self.page(url).xpath(query)]

    def everything(self):
        return b"".join(path.read_bytes() for path in self.folder.rglob("*") if path.is_file())

    def faulty_links(self):
        """Links and images on the site's own pages that lead to no file, or to no id in it."""
        pages = {path: lxml.html.parse(path).getroot() for path in self.folder.rglob("*.html")}
        faults = []
        for path, page in pages.items():
            for url in page.xpath("//*[@class='tr-page']//@href|//*[@class='tr-page']//@src"):
                if not url.startswith(("https:", "mailto:", "data:")):
                    address, _, anchor = url.partition("#")
                    target = (path.parent / address).resolve() if address else path
                    target = target / "index.html" if target.is_dir() else target
                    if not target.exists() or (anchor and anchor not in pages[target].xpath("//@id")):
                        faults.append((path.relative_to(self.folder).as_posix(), url))
        return faults


@pytest.fixture(scope="session")
def build():
    def built(workspace, strict=True, **settings):
        logging.getLogger("mkdocs").setLevel(logging.WARNING)
        config = load_config(str(workspace.path / "mkdocs.yml"), strict=strict, **settings)
        config.plugins.on_startup(command="build", dirty=False)
        mkdocs_build(config)
        return Built(workspace.path / settings.get("site_dir", "site"))

    return built


@pytest.fixture(scope="session")
def read_site():
    return Built


@pytest.fixture(scope="session")
def example(tmp_path_factory, isolated_user):
    """Tests that change it take `copy`."""
    folder = tmp_path_factory.mktemp("example")
    files = {"RULES.md": CONSTITUTION, "stores/__init__.py": PACKAGE, "pyproject.toml": 'project.version = "1.2.0"'}
    implementation = Repo(folder / "implementation", files)
    workspace = Repo(
        folder / "workspace",
        {
            ".gitignore": "/site*\n",
            "mkdocs.yml": starter("Designs").replace(
                "threadready]", "{threadready: {implementation: ../implementation}}]"
            ),
            "notes.txt": "PRIVATE-FILE",
            "text/saving.md": DESIGN.replace("a ledger", "a list"),
            "text/plan.png": PNG,
            "text/sketch.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
            "checklist/saving.yml": CHECKLIST,
            "register/saving.yml": REGISTER,
            "register/saving.comments.yml": COMMENTS,
            "evidence/report.xml": REPORT,
            "evidence/bench.json": json.dumps(BENCH),
            "docs/older.md": "---\nstatus: superseded\nsuperseded_by: saving\n---\n# Older plan\n\n## Why\n\nText.\n",
            "checklist/older.yml": "design: docs/older.md\n",
        },
    )
    workspace.git("tag", "round-1")
    for command in (["evidence", "add"], ["pin", "saving"], ["signoff", "saving", "--yes"]):
        workspace.run(*command, "--implementation", implementation.path)
    workspace.commit({"text/saving.md": DESIGN})
    pin = implementation.git("rev-parse", "HEAD")
    return SimpleNamespace(workspace=workspace, implementation=implementation, pin=pin)


@pytest.fixture(scope="session")
def site(example, build):
    return build(example.workspace, site_dir="site-of-session")


@pytest.fixture
def copy(example, tmp_path):
    shutil.copytree(example.workspace.path.parent, tmp_path / "copy", ignore=shutil.ignore_patterns("site*"))
    return SimpleNamespace(**{name: Repo(tmp_path / "copy" / name) for name in ("workspace", "implementation")})
