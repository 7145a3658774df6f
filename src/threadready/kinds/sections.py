"""`sections`: the documents have a template's required sections, and those are written."""

import re
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, field

from threadready.findings import Finding, Place, blocker, counted, error
from threadready.kinds.base import Case, Kind, Words
from threadready.load.yamlfile import SettingError
from threadready.markdown.document import Document, Section
from threadready.patterns import clean_path
from threadready.repository.tree import NothingToJudgeError
from threadready.templates import TEMPLATES, below_title, is_file, read_template, required_sections
from threadready.text import folded_words

_FILLER = re.compile(r"(?:\b(?:todo|tbd|tbc|fixme|xxx+|wip|to be (?:done|written|decided|determined))\b ?)*")
_LEFT_FOR_LATER = re.compile(r"\W*(?:TODO|TBD|FIXME)\b|\[[^\]]*\]$|\{.*\}$")


class Sections(Kind, frozen=True, kw_only=True, tag="sections"):
    template: Annotated[str, Meta(description=f"{', '.join(TEMPLATES)}, or a Markdown file of the workspace.")] = ""
    require: Annotated[tuple[Words, ...], Meta(description="Headings beyond the template's.")] = ()
    except_: tuple[Words, ...] = field(name="except", default=())

    needs_implementation = False

    def __post_init__(self) -> None:
        if not self.template and not self.require:
            raise SettingError("`sections` needs a `template`, or headings under `require`.", "Give either or both.")

    @property
    def workspace_files(self) -> tuple[str, ...]:
        return (clean_path(self.template),) if is_file(self.template) else ()

    def judge(self, facts: None, case: Case) -> Iterator[Finding]:
        root, design = case.papers.root, case.papers.design
        template = read_template(self.template, root, case.locate("template")) if self.template else Document("", b"")
        wanted = {section.heading.words: _is_form(template, section) for section in required_sections(template)}
        wanted |= dict.fromkeys(self.require, False)
        excepted = set(map(_key, self.except_))
        wanted = {name: is_form for name, is_form in wanted.items() if _key(name) not in excepted}
        if not wanted:
            raise NothingToJudgeError("No section is required.", "Give the template headings, or except fewer.")
        # As typed for the sake of its comments, and as read for the sake of its links.
        prompts = folded_words(" ".join([template.text, *(passage.text for passage in template.passages)]))
        for name, is_form in wanted.items():
            found = _find(name, case.papers.documents)
            if not found:
                hint = f"Add the heading, or name it under `except` at {case.locate()}."
                yield error("section-missing", Place(design.path), f"There is no section “{name}”.", hint)
            elif not is_form and not any(_is_written(document, section, prompts) for document, section in found):
                document, section = found[0]
                hint = "Write it in your own words. Where it does not apply, say so and why."
                yield blocker("section-unwritten", document.place(section.start), f"“{name}” is not written yet.", hint)

    def summary(self, facts: None) -> str:
        more = counted(len(self.require), "required section")
        return f"the sections of the {self.template} template are written" if self.template else f"{more} written"


def _is_form(template: Document, section: Section) -> bool:
    """A checklist is finished with the template's own words still in it. The section above one is not."""
    kinds = {node.kind for block in template.blocks(section) for node in block.walk("TaskListMarker", "Heading")}
    is_generated = any(section.holds(region.mark) for region in template.regions)
    return "Heading" not in kinds and ("TaskListMarker" in kinds or is_generated)


def _find(name: str, documents: list[Document]) -> list[tuple[Document, Section]]:
    """The headings with these words, else those that open with them."""
    wanted = _key(name)
    keys = [(_key(each.heading.words), document, each) for document in documents for each in below_title(document)]
    exact = [(document, section) for key, document, section in keys if key == wanted]
    return exact or [(document, section) for key, document, section in keys if key.startswith(f"{wanted} ")]


def _key(heading: str) -> str:
    return " ".join(word.removesuffix("s") for word in folded_words(heading).split() if word not in ("and", "the"))


def _is_written(document: Document, section: Section, prompts: str) -> bool:
    texts = [
        passage.text.strip()
        for passage in document.passages
        if section.holds(passage.start) and passage.block.kind != "Heading"
    ]
    for block in document.blocks(section):
        texts += [node.text or node.value["dest_url"] for node in block.walk("Image")]
        texts += [f"{node.text};" for node in block.walk("CodeBlock")]
    return any(_says_something(text, prompts) for text in texts)


def _says_something(text: str, prompts: str) -> bool:
    words = folded_words(text)
    if _FILLER.fullmatch(words) or _LEFT_FOR_LATER.match(text):
        return False
    # "None" is an answer, though some prompt will hold that word too.
    return words in ("none", "n a", "no", "yes", "nothing", "not applicable") or f" {words} " not in f" {prompts} "
