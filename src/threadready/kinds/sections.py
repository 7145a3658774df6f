"""`sections`: the documents have a template's required sections, and those are written."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from msgspec import Meta, field

from threadready.files import inside, read_bytes
from threadready.findings import Finding, InputError, Place, blocker, counted, did_you_mean, error
from threadready.kinds.base import Case, Kind, Words
from threadready.load.yamlfile import SettingError
from threadready.markdown.document import Document, Section
from threadready.repository.tree import NothingToJudgeError

TEMPLATES = ("design", "kip", "kep", "rfc", "audit")
_ALIASES = {"beam": "design"}
_OPTIONAL = re.compile(r"\boptional\b|^(?:table of )?contents$", re.I)
_FILLER = re.compile(r"(?:\b(?:todo|tbd|tbc|fixme|xxx+|wip|to be (?:done|written|decided|determined))\b ?)*")
_LEFT_FOR_LATER = re.compile(r"\W*(?:TODO|TBD|FIXME)\b|\[[^\]]*\]$|\{.*\}$")


def read_template(name: str, root: Path, cited_at: Place) -> Document:
    """One that comes with threadready, or a project's own Markdown file."""
    bundled = _ALIASES.get(name.lower(), name.lower())
    if bundled in TEMPLATES:
        return Document(name, (Path(__file__).parents[1] / "adopt" / "templates" / f"{bundled}.md").read_bytes())
    if not Path(name).suffix:
        hint = f"{did_you_mean(name, TEMPLATES)} A Markdown file of the workspace also serves."
        raise InputError.at(cited_at, f"There is no template `{name}`.", hint)
    return Document(name, read_bytes(inside(root, name, cited_at), name, cited_at))


class Sections(Kind, frozen=True, kw_only=True, tag="sections"):
    template: Annotated[str, Meta(description=f"{', '.join(TEMPLATES)}, or a Markdown file of the workspace.")] = ""
    require: Annotated[tuple[Words, ...], Meta(description="Headings beyond the template's.")] = ()
    except_: tuple[Words, ...] = field(name="except", default=())

    needs_implementation = False

    def __post_init__(self) -> None:
        if not self.template and not self.require:
            raise SettingError("`sections` needs a `template`, or headings under `require`.", "Give either or both.")

    def judge(self, facts: None, case: Case) -> Iterator[Finding]:
        root, design = case.papers.root, case.papers.design
        template = read_template(self.template, root, case.locate("template")) if self.template else Document("", b"")
        wanted = {section.heading.words: _is_form(template, section) for section in required_sections(template)}
        wanted |= dict.fromkeys(self.require, False)
        excepted = set(map(_key, self.except_))
        wanted = {name: is_form for name, is_form in wanted.items() if _key(name) not in excepted}
        if not wanted:
            raise NothingToJudgeError("No section is required.", "Give the template headings, or except fewer.")
        prompts = _plain(template.text)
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


def _below_title(document: Document) -> list[Section]:
    sections = document.sections
    is_titled = [section for section in sections if section.heading.level == 1] == sections[:1]
    return sections[1:] if is_titled else sections


def required_sections(template: Document) -> Iterator[Section]:
    """The top two levels, less each heading that says it is optional and all below such a one."""
    sections = _below_title(template)
    top = min((section.heading.level for section in sections), default=0)
    skipped_to = 0
    for section in sections:
        if _OPTIONAL.search(section.heading.text):
            skipped_to = max(skipped_to, section.end)
        elif section.start >= skipped_to and section.heading.level <= top + 1:
            yield section


def _is_form(template: Document, section: Section) -> bool:
    """A checklist is finished with the template's own words still in it."""
    has_tasks = any(True for block in template.blocks(section) for _ in block.walk("TaskListMarker"))
    return has_tasks or any(section.holds(region.mark) for region in template.regions)


def _find(name: str, documents: list[Document]) -> list[tuple[Document, Section]]:
    """The headings with these words, else those that open with them."""
    wanted = _key(name)
    keys = [(_key(each.heading.words), document, each) for document in documents for each in _below_title(document)]
    exact = [(document, section) for key, document, section in keys if key == wanted]
    return exact or [(document, section) for key, document, section in keys if key.startswith(f"{wanted} ")]


def _key(heading: str) -> str:
    return " ".join(word.removesuffix("s") for word in _plain(heading).split() if word not in ("and", "the"))


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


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
    words = _plain(text)
    if _FILLER.fullmatch(words) or _LEFT_FOR_LATER.match(text):
        return False
    # "None" is an answer, though some prompt will hold that word too.
    return words in ("none", "n a", "no", "yes", "nothing", "not applicable") or f" {words} " not in f" {prompts} "
