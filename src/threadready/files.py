"""Reading and writing files: bounded, confined to a folder, and whole or not at all."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from threadready import limits
from threadready.findings import InputError, Place


def digest(data: bytes | str) -> str:
    """A content hash, short enough to read in a diff."""
    return sha256(data.encode() if isinstance(data, str) else data).hexdigest()[:32]


def inside(root: Path, name: str, cited_at: Place | None = None) -> Path:
    """The file `name` under the resolved folder `root`, refused where it or a symbolic link leads out."""
    path = Path(os.path.realpath(root / name.replace("\0", "")))
    if not path.is_relative_to(root) or ".git" in path.relative_to(root).parts:
        raise InputError.at(
            cited_at or Place(name), f"{name} lies outside the workspace.", "Name a file inside the workspace."
        )
    return path


def read_bytes(path: Path, name: str, cited_at: Place | None = None, limit: int = limits.TEXT_FILE_BYTES) -> bytes:
    """The content of `path`, which messages call `name`."""
    try:
        if path.stat().st_size > limit:
            raise InputError.at(
                Place(name), f"{name} is larger than the limit of {limit // limits.MIB} MiB.", "Split or shorten it."
            )
        return path.read_bytes()
    except OSError as failure:
        raise InputError.at(
            cited_at or Place(name), f"Cannot read {name}: {failure.strerror}.", "Correct the path, or add the file."
        ) from None


def read_inside(root: Path, name: str, cited_at: Place | None = None) -> bytes:
    return read_bytes(inside(root, name, cited_at), name, cited_at)


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as failure:
        place = Place(name, data.count(b"\n", 0, failure.start) + 1)
        raise InputError.at(place, f"{name} is not UTF-8 text.", "Save it with the UTF-8 encoding.") from None


def newline_of(data: bytes) -> str:
    return "\r\n" if data.partition(b"\n")[0].endswith(b"\r") else "\n"


def write_files(contents: Mapping[Path, bytes], *, durable: bool = True) -> None:
    """Replace each file whole. All are staged first, so a full disk changes none of them.

    A cache, which is made again when damaged, need not wait for the disk.
    """
    staged: dict[Path, Path] = {}
    path = Path()
    try:
        for path, data in contents.items():
            target = path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            staged[target] = draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
            with draft.open("xb") as stream:
                stream.write(data)
                stream.flush()
                if durable:
                    os.fsync(stream.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
        for path, draft in staged.items():
            draft.replace(path)
    except OSError as failure:
        raise InputError.at(
            Place(str(path)), f"Cannot write {path.name}: {failure.strerror}.", "Mend that, and run the command again."
        ) from None
    finally:
        for draft in staged.values():
            draft.unlink(missing_ok=True)


def cache_folder() -> Path:
    """Caches live with the user, so a workspace from a stranger cannot bring its own."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "threadready"


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """Wait for other writers to `folder`. Read what you will rewrite inside this block."""
    from filelock import FileLock

    with FileLock(cache_folder() / "writers" / digest(str(folder.resolve()))):
        yield
