"""`value`: what the documents state equals a value in the implementation."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from msgspec import Struct, field

from threadready.findings import Finding, InputError, Place, error, some
from threadready.kinds.base import Case, GroupPattern, Kind, Words
from threadready.load.keyed import value_at
from threadready.load.yamlfile import SettingError
from threadready.markdown.document import Document
from threadready.markdown.outline import HTML_COMMENT
from threadready.markdown.passages import Passage
from threadready.patterns import find_all
from threadready.repository.tree import NothingToJudgeError, Tree


class Actual(Struct, frozen=True):
    value: str


class Value(Kind, frozen=True, kw_only=True, tag="value"):
    stated: GroupPattern
    section: Words | None = None
    source: Words | None = None
    pattern: GroupPattern | None = None
    in_: tuple[Words, ...] = field(name="in", default=())
    except_: tuple[Words, ...] = field(name="except", default=())

    Facts = Actual
    observed_settings = ("source", "pattern", "in_", "except_")

    def __post_init__(self) -> None:
        if bool(self.source) == bool(self.pattern) or bool(self.pattern) != bool(self.in_):
            raise SettingError("`value` needs either `source`, or `pattern` with `in`.", "Give one of the two.")
        if self.source and not all(self.source.partition("#")):
            raise SettingError(
                "`source` needs a file and a key.", "Write it as pyproject.toml#project.version.", "source"
            )

    @property
    def origin(self) -> str:
        return self.source or ", ".join(self.in_)

    def observe(self, tree: Tree) -> Actual:
        if self.source:
            path, _, key = self.source.partition("#")
            try:
                return Actual(value_at(tree.read(path, "source"), path, key))
            except InputError as failure:
                raise NothingToJudgeError(failure.findings[0].message, failure.findings[0].hint, "source") from None
        texts = tree.texts(self.in_, self.except_)
        values = sorted({match[1] for _, text in texts for match in find_all(self.pattern or "", text) if match[1]})
        if len(values) != 1:
            found = f"different values ({some(values)})" if values else "nothing"
            message = f"`{self.pattern}` finds {found} in {self.origin}."
            raise NothingToJudgeError(message, "Change the pattern or `in`, so that it finds one value.", "pattern")
        return Actual(values[0])

    def gist(self, facts: Actual) -> dict[str, str]:
        return {self.origin: facts.value}

    def judge(self, facts: Actual, case: Case) -> Iterator[Finding]:
        for place, stated in self.statements(case):
            if _comparable(stated) != _comparable(facts.value):
                message = f"This states {stated}, and {self.origin} has {facts.value}."
                yield error(
                    "value-differs", place, message, f"Write {facts.value}, or pin the commit that it describes."
                )

    def statements(self, case: Case) -> list[tuple[Place, str]]:
        if self.section:
            document, section = case.section(self.section)
            found = list(self._statements(document, section.start, section.end))
        else:
            found = [each for text in case.papers.texts for each in self._statements(text, 0, len(text.data))]
        if not found:
            hint = "State the value in the document, or correct the pattern."
            raise NothingToJudgeError(f"Nothing in the documents matches `{self.stated}`.", hint, "stated")
        return [(place, _trimmed(stated)) for place, stated in found]

    def _statements(self, document: Document, start: int, end: int) -> Iterator[tuple[Place, str]]:
        """Matches in the text as it reads, then in the rest as typed: for code, and patterns that hold markup."""
        read: list[Passage] = []
        for passage in (each for each in document.written_passages if start <= each.start < end):
            if matches := [match for match in find_all(self.stated, passage.text) if match[1]]:
                read.append(passage)
                yield from ((document.place(passage.run_at(each.start(1)).start), each[1]) for each in matches)
        source = document.source(start, end)
        visible = HTML_COMMENT.sub(lambda comment: " " * len(comment[0].encode()), source).replace("\r\n", "\n\n")
        offset, seen = start, 0
        for match in filter(lambda match: match[1], find_all(self.stated, visible)):
            offset += len(visible[seen : match.start(1)].encode())
            seen = max(seen, match.start(1))
            nearest = bisect_left(read, offset, key=lambda passage: passage.end)
            is_read = nearest < len(read) and read[nearest].block.start <= offset
            if not is_read and not document.is_generated(offset):
                yield document.place(offset), match[1]

    def summary(self, facts: Actual) -> str:
        return f"{facts.value}, as in {self.origin}"


def _trimmed(value: str) -> str:
    """Without what `\\S*` takes in along with a value in running text."""
    return value.lstrip("`*_\"'( \t").rstrip("`*_\"'.,;:) \t\r\n")


def _comparable(value: str) -> str:
    value = re.sub(r"^v(?=\d)", "", _trimmed(value))
    return re.sub(r"\D", "", value) if re.fullmatch(r"\d{1,3}(?:[,_\s]\d{3})+", value) else value
