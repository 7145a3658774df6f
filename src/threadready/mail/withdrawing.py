"""Taking away mail that could be sent, once it may no longer be true."""

from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from threadready.findings import InputError, Place
from threadready.mail.output import MANIFEST, bundle_folder, bundle_names, output_path, shown
from threadready.report.findings import printable


def withdraw(root: Path, proposal_id: str) -> list[str]:
    """Removes the bundle and any addressed announcement, and gives what to say. The owner's own work stays."""
    folder = output_path(root, bundle_folder(proposal_id))
    try:
        for path in (folder.parent / "announcement.eml", folder.parent / "announcement.txt"):
            if path.is_file() and b"Subject: [NOT READY]" not in path.read_bytes():
                path.unlink()
        return [printable(f"{proposal_id}: {line}") for line in _empty(folder, bundle_names(proposal_id))]
    except OSError as failure:
        message = f"Cannot remove the older mail: {failure.strerror}."
        raise InputError.at(Place(shown([folder.parent])), message, "Remove it, and do not send it.") from None


def _empty(folder: Path, names: tuple[str, ...]) -> Iterator[str]:
    manifest = folder / MANIFEST
    hashes = manifest.read_bytes() if manifest.is_file() else b""
    manifest.unlink(missing_ok=True)
    for path in (folder / name for name in names):
        if path.is_file() and (found := sha256(path.read_bytes()).hexdigest()).encode() not in hashes:
            kept = path.replace(folder.parent / f"{path.stem}.reviewed-{found[:8]}{path.suffix}")
            yield f"the bundle's {path.name} had been edited, and is kept as {shown([kept])}."
        path.unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()
    if hashes:
        yield "removed the older bundle."
