"""Slow results kept on disk between runs."""

from collections.abc import Callable
from contextlib import suppress

from threadready.files import cache_folder, digest, write_files
from threadready.findings import InputError


def remembered(kind: str, key: str, make: Callable[[], str]) -> str:
    """What `make` returns, which `key` must determine. A damaged entry is made again."""
    path = cache_folder() / kind / digest(key)
    with suppress(OSError, UnicodeDecodeError):
        check, _, kept = path.read_bytes().decode().partition("\n")
        if check == digest(kept):
            return kept
    made = make()
    with suppress(InputError):
        write_files({path: f"{digest(made)}\n{made}".encode()}, durable=False)
    return made
