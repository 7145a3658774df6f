"""A picture can change while the text that shows it stays the same."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from threadready import limits
from threadready.files import digest, inside, read_bytes
from threadready.findings import InputError, Place
from threadready.markdown.document import Document
from threadready.markdown.outline import Link
from threadready.repository.objects import work_tree_above
from threadready.rules.links import target_of


def picture_hashes(root: Path, document: Document, links: Iterable[Link]) -> Iterator[tuple[str, str]]:
    """The path and hash of each of the workspace's pictures among `links`. A missing one is reported elsewhere."""
    for link in links:
        if link.is_image and (target := target_of(link.url, document.path)):
            path = target[0]
            # A leading slash means the top of the repository.
            name = f"{work_tree_above(root) or root}{path}" if path.startswith("/") else path
            with suppress(InputError):
                data = read_bytes(inside(root, name, Place(path)), path, limit=limits.IMPLEMENTATION_FILE_BYTES)
                yield path, digest(data.replace(b"\r\n", b"\n"))
