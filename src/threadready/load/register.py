"""The register of objections."""

from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, Struct

from threadready.findings import InputErrors, Place
from threadready.load.yamlfile import BOOLEANS, SettingError, YamlFile
from threadready.markdown.document import Document
from threadready.markdown.outline import HTML_COMMENT

ResolutionStatus = Literal["accepted", "declined", "withdrawn", "superseded"]
ObjectionState = Literal["blocking", "unanswered", "open", "answered", "resolved"]


class Resolution(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    status: ResolutionStatus
    summary: str = ""
    commit: str = ""
    pull_request: str = ""
    tests: Annotated[tuple[str, ...], Meta(description="Passing tests that show it.")] = ()
    evidence: Annotated[str, Meta(description="The report that holds those tests, where there are several.")] = ""


class Objection(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    id: str
    question: str
    answer: Annotated[str, Meta(description="Markdown. May cite §10 and O3.")] = ""
    open: Annotated[str, Meta(description="What is still being asked of the thread.")] = ""
    sections: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    raised_by: str = ""
    raised_in: Annotated[str, Meta(description="The messages or comments that raised it.")] = ""
    blocking: Annotated[bool, Meta(description="Holds the announcement back until it has a resolution.")] = False
    notes: Annotated[str, Meta(description="Private: in no page or mail.")] = ""
    resolution: ResolutionStatus | Resolution | None = None

    def __post_init__(self) -> None:
        if not self.id.replace("-", "").replace("_", "").replace(".", "").isalnum():
            raise SettingError(f"`{self.id}` cannot be an id.", "Use letters and digits, such as O5.", "id")
        if self.open.lower() in BOOLEANS:
            hint = "Write the question that is still open, or remove the key."
            raise SettingError(f"`open` holds a question, not `{self.open}`.", hint, "open")

    @property
    def resolved(self) -> Resolution | None:
        return Resolution(status=self.resolution) if isinstance(self.resolution, str) else self.resolution

    @property
    def state(self) -> ObjectionState:
        if self.resolution:
            return "resolved"
        if self.blocking:
            return "blocking"
        if self.open:
            return "open"
        return "answered" if HTML_COMMENT.sub("", self.answer).strip() else "unanswered"


class RegisterFile(Struct, frozen=True, forbid_unknown_fields=True):
    objections: tuple[Objection, ...] = ()


class Register:
    def __init__(self, file: YamlFile) -> None:
        self.file, self.path = file, file.name
        self.objections = file.read(RegisterFile).objections
        self.positions: dict[str, int] = {}
        errors = InputErrors()
        for index, objection in enumerate(self.objections):
            if self.positions.setdefault(objection.id.upper(), index) != index:
                message = f"{objection.id} is used twice; the first is on line {self.place(objection).line}."
                errors.add(file.place("objections", index), message, "Give each objection its own id.")
        errors.raise_any()

    def get(self, objection_id: str) -> Objection | None:
        index = self.positions.get(objection_id.upper())
        return None if index is None else self.objections[index]

    def place(self, objection: Objection, *keys: str) -> Place:
        return self.file.place("objections", self.positions[objection.id.upper()], *keys)

    @property
    def next_id(self) -> str:
        numbers = (int(name[1:]) for name in self.positions if name[0] == "O" and name[1:].isdecimal())
        return f"O{max(numbers, default=0) + 1}"

    @cached_property
    def texts(self) -> list[Document]:
        """The public Markdown of every entry, placed at its line. Never the notes."""
        texts = self.file.texts_under("question", "answer", "open", "summary")
        return sorted(texts, key=lambda text: text.first_line)
