"""Recording how a proposal ended, in its design document's front matter."""

import re
from codecs import BOM_UTF8

from threadready.files import newline_of
from threadready.load.yamledit import with_value
from threadready.load.yamlfile import YamlFile
from threadready.markdown.document import Document
from threadready.markdown.events import FRONT_MATTER


def with_front_matter(document: Document, values: dict[str, str | None]) -> bytes:
    """The document's bytes with `values` set. A key whose value is None is removed."""
    data, ending = document.data, newline_of(document.data)
    matter = FRONT_MATTER.match(data)
    # The blank line stands for the opening rule, so that errors cite the document's own lines.
    file = YamlFile(document.path, ending.encode() + (matter[1] if matter else b""))
    for key, value in values.items():
        file = with_value(file, (key,), value)
    edited = file.data.lstrip(b"\r\n")
    for key in values:
        edited = re.sub(rb"(?m)^%b: null\r?\n" % key.encode(), b"", edited)
    if matter:
        return data[: matter.start(1)] + edited + data[matter.end(1) :]
    rule = f"---{ending}".encode()
    return BOM_UTF8 * data.startswith(BOM_UTF8) + rule + edited + rule + ending.encode() + data.removeprefix(BOM_UTF8)
