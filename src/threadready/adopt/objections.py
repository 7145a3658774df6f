"""Objections written as headings, such as `### O1 — Why not a library?`, as a register's entries."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from threadready.adopt.draft import Settings
from threadready.markdown.document import Document, Section
from threadready.markdown.escape import as_markdown
from threadready.markdown.tree import Node
from threadready.rules.links import target_of

_HEADING = re.compile(r"(O\d+)(?:\s*[-–—:.)]+\s+|\s*[–—]|\s+)(\S.*)")
_BLOCKING = re.compile(r"\s*[(\[]block(?:ing|er)[)\]]", re.I)
_LABELS = {"answer": "answer", "response": "answer", "reply": "answer", "open": "open", "blocking": "blocking"}
_PLAIN_LABEL = re.compile(r"(answer|response|reply|open(?: question)?|blocking)[:.]\s*", re.I)


def objection_sections(document: Document) -> list[Section]:
    return [section for section in document.sections if _HEADING.match(section.heading.text)]


def read_objection(document: Document, section: Section, design: Document) -> Settings:
    name, question = re.findall(_HEADING, section.heading.text)[0]
    code = {
        node.text
        for node in document.root.walk("Code")
        if node.start < section.heading.end and section.holds(node.start)
    }
    parts = _parts(document, section)
    if "answer" in parts or "open" in parts:
        elaboration, answer = parts.get("", ""), parts.get("answer", "")
    else:
        elaboration, answer = "", parts.get("", "")
    cited = dict.fromkeys(re.findall(r"§\s?(\d+(?:\.\d+)*)", document.source(section.start, section.end)))
    entry = {
        "id": name,
        "question": " ".join([_with_code(_BLOCKING.sub("", question), code), *elaboration.split()]),
        "answer": answer,
        "open": parts.get("open", ""),
        "sections": [number for number in cited if design.find_sections(number)],
        "blocking": bool(_BLOCKING.search(question)) or "blocking" in parts,
    }
    return {key: value for key, value in entry.items() if value}


def _with_code(text: str, code: set[str]) -> str:
    spans = "|".join(
        rf"(?<!\w){re.escape(span)}(?!\w)" for span in sorted(code, key=len, reverse=True) if "`" not in span
    )
    return as_markdown(re.sub(spans, r"`\g<0>`", text) if spans else text)


def _parts(document: Document, section: Section) -> dict[str, str]:
    """The section's Markdown under each label. What comes before the first label is under ""."""
    parts: dict[str, list[str]] = {}
    key = ""
    for block in document.blocks(section):
        if block.kind == "Rule" or document.source(block.start, block.end).lstrip().startswith("<!--"):
            continue
        label, start = _label(document, block)
        if label == "blocking":
            parts[label] = []
        else:
            key = label or key
        parts.setdefault(key, []).append(_relocated(document, block, start))
    return {key: "\n\n".join(filter(None, texts)) for key, texts in parts.items()}


def _label(document: Document, block: Node) -> tuple[str, int]:
    """A block's label, and where its text starts."""
    lead = block.children[0] if block.kind == "Paragraph" else block
    if lead.kind in ("Strong", "Emphasis", "Heading"):
        first, *rest = re.findall(r"\w+|[–—]", lead.text.lower()) or [""]
        if first in _LABELS and (not rest or rest[0] in ("—", "–", "question", "questions")):
            return _LABELS[first], lead.end
    elif lead.kind == "Text" and (plain := _PLAIN_LABEL.match(document.source(lead.start, lead.end))):
        return _LABELS[plain[1].lower().partition(" ")[0]], lead.start + len(plain[0].encode())
    # An indented block's range starts after its indentation.
    return "", document.data.rfind(b"\n", 0, block.start) + 1


def _relocated(document: Document, block: Node, start: int) -> str:
    """The block's Markdown, with links that work from register/ and need no definition elsewhere."""
    text = bytearray(document.data[start : block.end])
    for tail, end, url in sorted(_link_tails(document, block), reverse=True):
        if tail >= start:
            text[tail - start : end - start] = f"]({url})".encode()
    written = "\n".join(line.rstrip() for line in text.decode().split("\n"))
    follows_label = start > block.start
    return (written.lstrip(" \n:.") if follows_label else written).strip("\n")


def _link_tails(document: Document, block: Node) -> Iterator[tuple[int, int, str]]:
    for link in block.walk("Link", "Image"):
        if link.value["link_type"] in ("Autolink", "Email") or not link.children:
            continue
        url = link.value["dest_url"]
        if not url.startswith("/") and (target := target_of(url, document.path)):
            url = quote(f"../{target[0]}") + f"#{target[1]}" * bool(target[1])
        # The range of a collapsed reference, [words][], stops before its empty brackets.
        end = link.end + 2 * document.data.startswith(b"[]", link.end)
        yield link.children[-1].end, end, f"<{url}>" if re.search(r"[\s()]", url) else url
