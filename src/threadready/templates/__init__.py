"""The templates that proposals start from and are held to: those here, or a project's own."""

import re
from collections.abc import Iterator
from pathlib import Path

from threadready.files import inside, read_bytes
from threadready.findings import InputError, Place, did_you_mean
from threadready.markdown.document import Document, Section

TEMPLATES = ("design", "kip", "kep", "rfc", "audit")
_ALIASES = {"beam": "design"}
_OPTIONAL = re.compile(r"\boptional\b|^(?:table of )?contents$", re.I)


def is_file(name: str) -> bool:
    return "." in name


def read_template(name: str, root: Path, cited_at: Place) -> Document:
    if is_file(name):
        return Document(name, read_bytes(inside(root, name, cited_at), name, cited_at))
    if (bundled := _ALIASES.get(name.lower(), name.lower())) not in TEMPLATES:
        hint = f"{did_you_mean(name, TEMPLATES)} A Markdown file of the workspace also serves."
        raise InputError.at(cited_at, f"There is no template `{name}`.", hint)
    return Document(name, Path(__file__).with_name(f"{bundled}.md").read_bytes())


def below_title(document: Document) -> list[Section]:
    sections = document.sections
    is_titled = [section for section in sections if section.heading.level == 1] == sections[:1]
    return sections[1:] if is_titled else sections


def required_sections(template: Document) -> Iterator[Section]:
    """The top two levels, less each heading that says it is optional and all below such a one."""
    sections = below_title(template)
    top = min((section.heading.level for section in sections), default=0)
    skipped_to = 0
    for section in sections:
        if _OPTIONAL.search(section.heading.text):
            skipped_to = max(skipped_to, section.end)
        elif section.start >= skipped_to and section.heading.level <= top + 1:
            yield section
