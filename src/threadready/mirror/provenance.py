"""The line that says what a mirror was made from. It is visible text, since Google Docs drops a file's properties."""

import re
from typing import NamedTuple

PROPERTY = "threadready"
ADVICE = "Comment or suggest here. The Markdown is canonical"
_LINE = re.compile(
    r"(?:Copy|(DRAFT) \((\w+)\)) of (.+?), proposal (.+?), (?:at|with edits made after) commit ([0-9a-f]{7,64}|none)\b"
)


class Provenance(NamedTuple):
    """`draft` is a hash of the text, where that was not committed."""

    proposal: str
    path: str
    commit: str
    draft: str = ""

    def __str__(self) -> str:
        if self.draft:
            origin = f"with edits made after commit {self.commit or 'none'}"
            return f"DRAFT ({self.draft}) of {self.path}, proposal {self.proposal}, {origin}."
        return f"Copy of {self.path}, proposal {self.proposal}, at commit {self.commit}."


def beyond_banner(text: str) -> str:
    """What somebody has typed into the paragraph that holds the line."""
    return re.sub(rf"{_LINE.pattern}\.|{re.escape(ADVICE)}(?:\.|: \S+)", "", text.replace("\xa0", " ")).strip()


def read_provenance(text: str) -> Provenance | None:
    found = _LINE.search(text[:2000].replace("\xa0", " "))
    return found and Provenance(found[4], found[3], found[5], found[2] or "")
