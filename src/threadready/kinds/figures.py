"""`figures`: each number with a unit links to evidence that bears it out, or stands in one of `sources`."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal

from msgspec import Struct

from threadready.artifacts import keys
from threadready.artifacts.formats import read_artifact
from threadready.artifacts.model import MalformedError
from threadready.evidence.shelf import shelf_of
from threadready.findings import Finding, InputError, error, some
from threadready.kinds.base import Case, Kind, Words
from threadready.load.yamlfile import SettingError
from threadready.markdown import is_markdown
from threadready.markdown.document import Document
from threadready.markdown.tree import Node
from threadready.repository.tree import NothingToJudgeError, Tree
from threadready.rules.figures import figure_fault, figures_in
from threadready.units import Quantity, find_quantities, parse_quantity, parse_unit


class Waiver(Struct, frozen=True, forbid_unknown_fields=True):
    figure: tuple[Words, ...]
    reason: Words

    def __post_init__(self) -> None:
        for text in (text for text in self.figure if not parse_quantity(text)):
            raise SettingError(f"`{text}` is no figure.", "Write a number and its unit, such as 72 hours.", "figure")


class Figures(Kind, frozen=True, kw_only=True, tag="figures"):
    section: Words | None = None
    sources: tuple[Words, ...] = ()
    waive: tuple[Waiver, ...] = ()

    Facts = list[str]
    observed_settings = ("sources",)

    def observe(self, tree: Tree) -> list[str]:
        return sorted({figure for path in tree.files(self.sources, key="sources") for figure in _stated(tree, path)})

    def gist(self, facts: list[str]) -> dict[str, str]:
        return {figure: figure for figure in facts}

    def judge(self, facts: list[str], case: Case) -> Iterator[Finding]:
        stated = list(filter(None, map(parse_quantity, facts)))
        waived = list(filter(None, (parse_quantity(text) for waiver in self.waive for text in waiver.figure)))
        shelf, judged = shelf_of(case.papers), 0
        for document, start, end in self._ranges(case):
            linked = [figure for figure in figures_in(document, shelf) if start <= figure.start < end]
            yield from filter(None, (figure_fault(figure, shelf) for figure in linked))
            judged += len(linked)
            in_links = {run.start for figure in linked for run in figure.runs}
            for offset, quantity in _written(document, start, end):
                if offset not in in_links and not any(map(quantity.equals, waived)):
                    judged += 1
                    if not any(_stands_for(quantity, source) for source in stated):
                        yield error("figure-unsourced", document.place(offset), *self._unsourced(quantity, stated))
        if not judged:
            where = f"Section `{self.section}` has" if self.section else "The documents have"
            raise NothingToJudgeError(f"{where} no figure to judge.", "Name a section that has, or remove the check.")

    def _ranges(self, case: Case) -> list[tuple[Document, int, int]]:
        if self.section:
            document, section = case.section(self.section)
            return [(document, section.start, section.end)]
        return [(text, 0, len(text.data)) for text in case.papers.texts]

    def _unsourced(self, quantity: Quantity, stated: list[Quantity]) -> tuple[str, str]:
        nor = f", and does not stand in {some(self.sources, 3)}" if self.sources else ""
        unit = parse_unit(quantity.unit)
        alike = [source for source in stated if parse_unit(source.unit) == unit]
        near = min(alike, key=lambda source: abs(source.amount - quantity.amount), default=None)
        hint = "Correct it, link it to evidence, or `waive` it with a reason."
        return f"“{quantity.text}” links to no evidence{nor}.", hint + (f" The nearest is {near.text}." if near else "")

    def summary(self, facts: list[str]) -> str:
        return "every figure links to evidence" + f" or stands in {some(self.sources, 3)}" * bool(self.sources)


def _written(document: Document, start: int, end: int) -> Iterator[tuple[int, Quantity]]:
    """Each figure, after the offset of the run that holds it."""
    passages = [passage for passage in document.written_passages if start <= passage.start < end]
    units = _column_units(document) if any(passage.block.kind == "TableCell" for passage in passages) else {}
    for passage in passages:
        text = passage.text
        if passage.block in units and (alone := parse_quantity(text.strip())) and not alone.unit:
            text = f"{text.rstrip()} {units[passage.block]}"
        # A heading's own number is no figure, whatever word follows it.
        first = int(passage.block.kind == "Heading")
        found = (each for each in find_quantities(text) if each.has_unit and each.start >= first)
        yield from ((passage.run_at(each.start).start, each) for each in found)


def _column_units(document: Document) -> dict[Node, str]:
    """For each cell under a header such as `p99 (ms)`, that unit."""
    return {
        cell: unit
        for table in document.root.walk("Table")
        for index, header in enumerate(table.children[0].children)
        if (unit := keys.split_unit(header.text.strip())[1])
        for row in table.children[1:]
        for cell in row.children[index : index + 1]
    }


def _stated(tree: Tree, path: str) -> Iterator[str]:
    text = tree.text(path, "sources")
    if is_markdown(path):
        document = Document(path, text.encode())
        yield from (_spelt(quantity) for _, quantity in _written(document, 0, len(document.data)))
        text = " ; ".join(each.text for each in document.root.walk("CodeBlock"))
    found = (quantity for quantity in find_quantities(text) if quantity.has_unit)
    yield from (_spelt(quantity) for quantity in found)
    if path.lower().endswith((".json", ".toml", ".yml", ".yaml", ".csv")):
        with suppress(InputError):
            yield from _keyed(read_artifact(text.encode(), path).data)


def _spelt(quantity: Quantity) -> str:
    """One spelling, so that `100KiB` rewritten as `100 KiB` is no drift."""
    return f"{quantity.digits}{f'e{quantity.power}' * bool(quantity.power)} {' '.join(quantity.unit.split())}"


def _keyed(data: object) -> Iterator[str]:
    for name in keys.names(data):
        with suppress(MalformedError):
            if (run := keys.find(data, name)) and run.unit and len(run.samples) == 1 and not run.failure:
                yield f"{Decimal(repr(run.samples[0])).normalize():f} {run.unit}"


def _stands_for(written: Quantity, source: Quantity) -> bool:
    """Equal in any unit, or rounded to decimals: 0.85 ms stands for 0.8517 ms, and 1 s never for 1.4 s."""
    mine, theirs = parse_unit(written.unit), parse_unit(source.unit)
    may_round = "." in written.digits and len(written.digits.replace(".", "").lstrip("0")) > 1
    if may_round and mine.converts_to(theirs):
        return written.rounds(source.amount * theirs.scale / mine.scale)
    return written.equals(source)
