"""Nothing is left to fill in."""

import re
from collections.abc import Iterator

from threadready.findings import Finding, Place, error
from threadready.markdown.document import Document
from threadready.markdown.tree import Node

_WORDS = r"\b(?:TODO|TBD|TBC|FIXME|XXX+)\b|\b(?:[Tt]odo|[Tt]bd)(?=:|\W*$)|\bLorem ipsum\b"
# Not citations or ticket numbers ([1], [RFC2119]), indexes (a[i]) or the lists' subject tags.
_NOT_A_BLANK = r"(?i:DISCUSS|VOTE|RESULT|PROPOSAL|ANNOUNCE|CANCEL|RFC|SPIP|LAZY CONSENSUS|sic)\]"
_NUMBERED_PERSON = r"(?i:reviewer|author|name|sponsor) \d"
_BLANK = rf"(?<![\w\]\ufffc])\[(?!{_NOT_A_BLANK})(?:[^\W\d](?:[^\W\d]|[ ,:'’/?-]){{2,80}}|{_NUMBERED_PERSON})\]"
_PLACEHOLDER = re.compile(f"{_WORDS}|{_BLANK}")
_BLANK_TAG = re.compile(r"<(?:TODO|TBD|TBC|FIXME|XXX+)\b[^<>]*>", re.I)
_BLANK_ADDRESS = re.compile(r"^#?$|(?:/d/|/pull/|/issues/|//|[=-])(?:TODO|TBD|FIXME|XXX+|NNNN)(?:/|$)")
_HINT = "Fill it in or remove it. To keep it as it is, put it in `backticks`."


def placeholders(document: Document) -> Iterator[Finding]:
    for line, text in enumerate((document.front_matter or "").splitlines(), 2):
        for match in re.finditer(_WORDS, text.partition("#")[0]):
            yield error("placeholder", Place(document.path, line), f"{match[0]} is a placeholder.", "Fill it in.")
    for node in document.root.walk("Html", "InlineHtml", "Link", "Image"):
        if (blank := _blank_in(node)) and not document.is_generated(node.start):
            yield error("placeholder", document.place(node.start), f"{blank} is a placeholder.", "Fill it in.")
    for passage in document.written_passages:
        for match in _PLACEHOLDER.finditer(passage.prose):
            run = passage.run_at(match.start())
            is_bracket = match[0][0] == "["
            if not (is_bracket and (run.link or document.data[run.start - 1 : run.start] == b"\\")):
                yield error("placeholder", document.place(run.start), f"{match[0]} is a placeholder.", _HINT)


def _blank_in(node: Node) -> str | None:
    """One that readers do not see as text: <TBD> reads as a tag, and a link hides its address."""
    if node.kind in ("Html", "InlineHtml"):
        return tag[0] if (tag := _BLANK_TAG.match(node.value)) else None
    url = node.value["dest_url"]
    return f"The link to “{url}”" if _BLANK_ADDRESS.search(url) else None
