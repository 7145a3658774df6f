"""A private bare copy of a remote repository. This is the only code that uses the network."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote

from threadready.files import cache_folder, digest, exclusive
from threadready.findings import InputError, Place
from threadready.repository.objects import Repository
from threadready.repository.urls import redacted

_REFSPECS = ("+HEAD:refs/default", "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
_STAMP = "fetched"


def copy_folder(url: str) -> Path:
    return cache_folder() / "repositories" / digest(redacted(url).rstrip("/").removesuffix(".git"))


def fetched_at(url: str) -> float | None:
    """When the copy was last brought up to date, or None where there is no whole copy."""
    stamp = copy_folder(url) / _STAMP
    return stamp.stat().st_mtime if stamp.exists() else None


def fetch(url: str, cited_at: Place, show_progress: Callable[[str], None]) -> None:
    folder = copy_folder(url)
    with exclusive(folder):
        if fetched_at(url) is None:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
        repository = Repository(folder)
        repository.run("init", "--bare", "--quiet", "--template=")
        # The address is an argument and never a remote, so its credentials are written nowhere.
        process = repository.git.fetch(
            *("--progress", "--prune", "--no-write-fetch-head", "--update-head-ok", "--", url, *_REFSPECS),
            as_process=True,
            env={"GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file"},
            universal_newlines=True,
        )
        complaints = []
        for line in process.stderr:
            text = _without_secrets(line.strip(), url)
            if "%" in text:
                show_progress(text.removeprefix("remote: "))
            elif text.startswith(("fatal:", "error:", "ssh:")):
                complaints.append(text.removeprefix("fatal: "))
        if process.proc.wait():
            message = f"Cannot fetch {redacted(url)}: {complaints[0] if complaints else 'git failed'}"
            raise InputError.at(cited_at, message, "Check the address and the network, or use --implementation PATH.")
        repository.run("symbolic-ref", "HEAD", "refs/default")
        (folder / _STAMP).touch()


def _without_secrets(text: str, url: str) -> str:
    text = redacted(text)
    if credentials := re.search(r"://(\S*)@", url):
        for secret in filter(None, credentials[1].split(":")):
            text = text if secret == "git" else text.replace(secret, "***").replace(unquote(secret), "***")
    return text
