"""The review site beside stock Material and Zensical: review_site.py [FOLDER OF DOCUMENTS]..."""

import os
import re
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from corpus import collection
from harness import CHECKOUT, THREADREADY, Timing, compare, measure

from threadready.site.settings import starter

MKDOCS, ZENSICAL = (Path(sys.executable).with_name(name) for name in ("mkdocs", "zensical"))
STOCK = "site_name: stock\ntheme: {name: material, font: false}\nplugins: [search]\n"


def cold(command: list, folder: Path, runs: int, keep_cache: bool = False) -> Timing:
    def clean() -> None:
        for leftover in (folder / "site", folder / ".cache", *[os.environ["XDG_CACHE_HOME"]] * (not keep_cache)):
            shutil.rmtree(leftover, ignore_errors=True)

    return measure(command, folder, runs, before=clean)


def get(url: str) -> str:
    with build_opener(ProxyHandler({})).open(url, timeout=120) as response:
        return response.read().decode()


@contextmanager
def served(workspace: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    with subprocess.Popen([MKDOCS, "serve", "-q", "-a", address], cwd=workspace, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(OSError):
                    get(f"http://{address}/")
                    break
                time.sleep(0.2)
            yield f"http://{address}"
        finally:
            server.send_signal(2)


def edits(work: str, workspace: Path, document: str, page: str, target: float) -> None:
    """From the save until the page, reloaded when the server tells a browser to, shows it."""
    seconds = []
    with served(workspace) as url:
        for number in range(7):
            time.sleep(1 + number / 50)
            epoch = re.findall(r"livereload\((\d+),", get(f"{url}/{page}"))[-1]
            start = time.perf_counter()
            with (workspace / document).open("a") as stream:
                stream.write(f"\nEdit number {number}.\n")
            get(f"{url}/livereload/{epoch}/0")
            if f"Edit number {number}." not in get(f"{url}/{page}"):
                sys.exit(f"{page} did not show the edit")
            seconds.append(time.perf_counter() - start)
    median = statistics.median(seconds)
    print(f"{work}: {median:.3f} s; target {target:g} s: {'met' if median <= target else 'MISSED'}", flush=True)


def bundled(scratch: Path) -> None:
    workspace, plain = scratch / "bundled", scratch / "plain"
    subprocess.run(["git", "clone", "-q", CHECKOUT, workspace], check=True)
    subprocess.run([THREADREADY, "site", "--out", plain], cwd=workspace, check=True, stdout=subprocess.DEVNULL)
    stock = cold([MKDOCS, "build"], plain, 5, keep_cache=True)
    for work, keep_cache in (("bundled site", True), ("bundled site, empty cache", False)):
        compare(work, cold([MKDOCS, "build"], workspace, 5, keep_cache), "Material on the same pages", stock, 1.5)
    edits("edit to a bundled proposal", workspace, "docs/proposals/beam-agents.md", "proposals/beam-agents/", 1)


def adopted(folder: Path, scratch: Path) -> None:
    """The folder's repository is cloned, since the revisions pages are part of the work."""
    git = ["git", "-C", folder, "rev-parse", "--show-toplevel"]
    top = Path(subprocess.run(git, capture_output=True, text=True, check=False).stdout.strip() or folder.parent)
    workspace, stock = scratch / "adopted", scratch / "stock"
    if (top / ".git").exists():
        subprocess.run(["git", "clone", "-q", top, workspace], check=True)
    shutil.copytree(folder, workspace / folder.relative_to(top), dirs_exist_ok=True)
    shutil.rmtree(workspace / "checklist", ignore_errors=True)
    for name in ("checklist", "pages"):
        (workspace / name).mkdir()
    documents = [path.relative_to(top).as_posix() for path in sorted(folder.rglob("*.md"))]
    for number, document in enumerate(documents):
        (workspace / "checklist" / f"{number}.yml").write_text(f'design: "{document}"\n')
    (workspace / "mkdocs.yml").write_text(f"{starter(folder.name)}docs_dir: pages\n")
    shutil.copytree(folder, stock / "docs")
    (stock / "mkdocs.yml").write_text(STOCK)
    work, ours = f"site of {folder.name}, {len(documents)} documents", cold([MKDOCS, "build"], workspace, 3)
    compare(work, ours, "Material", cold([MKDOCS, "build"], stock, 1), 0.5)
    compare(work, ours, "Zensical", cold([ZENSICAL, "build", "--clean"], stock, 1), 1)
    middle = len(documents) // 2
    edits(f"edit in {folder.name}", workspace, documents[middle], f"proposals/{middle}/", 2)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")
        bundled(scratch)
        folders = [Path(folder).resolve() for folder in sys.argv[1:]] or [collection(scratch / "generated", 600)]
        for number, folder in enumerate(folders):
            adopted(folder, scratch / str(number))


if __name__ == "__main__":
    main()
