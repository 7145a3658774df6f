import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from threadready.files import cache_folder
from threadready.patterns import glob_matches
from threadready.repository.urls import permalink, web_url

CHECKS = "checks: {c: {kind: count, pattern: x, in: a}, r: {kind: release, version: 1}}"


@pytest.fixture
def address(tmp_path):
    """tmp_path, served over HTTP on this machine."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_fetch_brings_commits_and_tags_and_drops_deleted_tags(propose, implementation):
    workspace = propose(CHECKS, code={"a": "x"})
    workspace.edit("checklist/p.yml", "../implementation", f"'{implementation.path.as_uri()}'")
    implementation.git("tag", "v1")
    assert "threadready fetch" in workspace.run("pin", status=2).output
    assert "100%" in workspace.run("fetch").stderr
    workspace.run("pin")
    assert "fetched on" in workspace.run("check").output
    implementation.git("tag", "-d", "v1")
    implementation.commit({"a": "x x"})
    assert workspace.rules() == []
    workspace.run("fetch")
    assert {"release-untagged", "drift"} <= set(workspace.rules())


def test_credentials_reach_no_output_lock_or_cache(propose, implementation, address):
    workspace = propose(CHECKS, code={"a": "x"})
    implementation.git("update-server-info")
    workspace.edit("checklist/p.yml", "../implementation", f"'http://me:s3cret@{address}/implementation/.git'")
    commands = ["check", "fetch", "pin", "check-ready", "check --format json", "diff", "sync"]
    said = [workspace.run(*command.split(), status=None).output for command in commands]
    assert "pinned" in said[2]
    workspace.edit("checklist/p.yml", "/implementation/", "/missing/")
    said.append(workspace.run("fetch", status=2).output)
    assert "is not at hand" in workspace.run("check", status=None).output
    workspace.edit("checklist/p.yml", "repo: ", "")
    said.append(workspace.run("check", status=2).output)
    stored = [path.read_bytes() for path in cache_folder().rglob("*") if path.is_file()]
    assert not any(
        b"s3cret" in data for data in [*stored, "".join([*said, workspace.read("checklist/p.lock")]).encode()]
    )


def test_a_repositorys_own_settings_run_nothing(propose, implementation, tmp_path):
    workspace = propose(CHECKS, code={"a": "x"})
    for repository in (workspace, implementation):
        repository.git("config", "core.fsmonitor", f"touch {tmp_path / 'ran'} #")
    workspace.run("check-ready", status=1)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "location",
    [
        "https://me:p@ss@example.org/o/r.git",
        "git@example.org:o/r.git",
        "ssh://git@example.org:22/o/r",
        "https://example.org/o/r/?token=a",
    ],
)
def test_web_url(location):
    assert web_url(location) == "https://example.org/o/r"


@pytest.mark.parametrize(
    ("glob", "matched"),
    [
        ("*.py", ["a.py"]),
        ("**/*.py", ["a.py", "s/b.py", "s/t/c.py"]),
        ("./s/*", ["s/b.py"]),
        ("s\\**\\{c,d}.p[yi]", ["s/t/c.py"]),
    ],
)
def test_globs(glob, matched):
    assert [path for path in ["a.py", "s/b.py", "s/t/c.py"] if glob_matches(glob, path)] == matched


@pytest.mark.parametrize(
    ("remote", "link"),
    [
        ("git@work-alias:o/r.git", None),
        ("git@bitbucket.org:o/r.git", "https://bitbucket.org/o/r/src/c0ffee/a%20b"),
        ("https://gitbox.apache.org/repos/asf/beam.git", "https://github.com/apache/beam/blob/c0ffee/a%20b"),
    ],
)
def test_a_permalink_takes_its_hosts_form(remote, link):
    assert (web_url(remote) and permalink(web_url(remote), "c0ffee", "a b")) == link
