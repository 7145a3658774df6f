"""A text's terms: its identifiers, formulas, names and figures."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from threadready.clauses.lexicon import INCIDENTAL_NUMBERS, MARKS, NUMBER_WORDS, STOP_WORDS
from threadready.clauses.words import CODE, Token, plain, tokens
from threadready.units import Quantity, find_quantities, parse_quantity

_ARGUMENTS = r"\((?:[^()]|\([^()]*\)){0,200}\)"
_OPERAND = rf"\w+(?:(?:\.|::)\w+)*(?:(?!\(s\)){_ARGUMENTS})?"
_EXPRESSION = re.compile(rf"(?<![\w-])(?:--[a-z][\w-]*|{_OPERAND})(?:(?:=| [=+*] ){_OPERAND})*")
_LOOKS_LIKE_CODE = re.compile(r"^--|\w[_(=]|::|[^\W\d]{2}\.[a-z]|^[A-Z]?[a-z]+[A-Z][a-z]")
_MIXED_CASE = re.compile(r"[A-Za-z][a-z]+(?:[A-Z][a-z]+)+")
_NAME = re.compile(r"(?<=[^\s.:!?] )[A-Z]\w+|\b[A-Z]{2}\w*|\b[A-Za-z]+\d\w*")
_NUMBER_WORD = re.compile(r"[a-z]+(?:-[a-z]+){0,2}", re.I)
_VERSION = re.compile(r"(?<![\w.])(?:v(?=\d)|(?=\d+\.\d+\.\d|\d+\.x))(\d+(?:\.(?:\d+|x))*)\b")
_REFERENCE = re.compile(r"(?:§ ?|#|\b(?:section|figure|table|step|invariant|principle|rule)s? )[\d.]+|\(\d\)", re.I)
_CARRIES_ON = re.compile(r"[/-]\w| ?[+*] ?\w|\[")


class Figure(Struct, frozen=True, omit_defaults=True):
    """`text` is a number and its unit. `sign` is the symbol of its bound, where one was written."""

    text: str
    bound: Literal["at most", "at least", ""] = ""
    sign: str = ""

    @property
    def number(self) -> str:
        return NUMBER_WORDS.get(self.text.partition(" ")[0], "")

    @property
    def is_incidental(self) -> bool:
        return self.text in INCIDENTAL_NUMBERS

    @property
    def quantity(self) -> Quantity | None:
        """The amount. What a count counts is the author's to name."""
        found = parse_quantity(" ".join([self.number, *self.text.split()[1:]]) if self.number else self.text)
        return found._replace(unit="") if found and not found.has_unit else found

    def equals(self, other: "Figure") -> bool:
        mine, theirs = self.quantity, other.quantity
        if not mine or not theirs:
            return self.text.lstrip("v").split()[0] == other.text.lstrip("v").split()[0]
        # A bare decimal may be a version, and 3.10 is not 3.1.
        may_be_versions = not mine.has_unit and "." in mine.digits and "." in theirs.digits
        return mine.equals(theirs) and not (may_be_versions and mine.digits != theirs.digits)


def find_identifiers(text: str) -> list[Token]:
    """Spans of code, and what can only be code though it is not marked so. A figure in code is a figure."""
    spans = [match for match in CODE.finditer(text) if not _is_figure(match[1])]
    found = [Token(plain(match[1]), *match.span()) for match in spans]
    rest = CODE.sub(lambda match: " " * len(match[0]), text)
    found += [
        Token(match[0], *match.span()) for match in _EXPRESSION.finditer(rest) if _LOOKS_LIKE_CODE.search(match[0])
    ]
    return [token for token in found if token.text]


def _is_figure(code: str) -> bool:
    quantity = parse_quantity(code) if code[:1].isdigit() else None
    return bool(quantity and (quantity.has_unit or not quantity.unit)) or bool(_VERSION.fullmatch(code))


def find_names(prose: str) -> list[str]:
    """Acronyms and proper names. An author may do without one, but not put another in its place."""
    return [name for name in _NAME.findall(prose) if name.lower() not in MARKS and name.lower() not in STOP_WORDS]


def find_figures(prose: str) -> list[Token]:
    """Numbers, in digits or in words, each with its unit where it has one."""
    prose = _REFERENCE.sub(lambda match: " " * len(match[0]), prose)
    found = [Token(match[0], *match.span()) for match in _VERSION.finditer(prose)]
    prose = _VERSION.sub(lambda match: " " * len(match[0]), prose)
    for quantity in find_quantities(prose):
        is_measure = quantity.has_unit or quantity.power
        is_plural = quantity.unit.endswith("s") and quantity.unit.islower() and quantity.unit not in STOP_WORDS
        text = quantity.text if is_measure or (is_plural and quantity.digits not in "01") else quantity.digits
        end = quantity.start + len(text) if is_measure and prose.startswith(text, quantity.start) else quantity.end
        found.append(Token(text, quantity.start, end))
    found.extend(_spelt_figures(prose))
    return sorted(found, key=lambda token: token.start)


def _spelt_figures(prose: str) -> Iterator[Token]:
    for match in _NUMBER_WORD.finditer(prose):
        whole = match[0].lower()
        word = whole if whole in NUMBER_WORDS else "once" if whole.endswith("-once") else whole.partition("-")[0]
        if NUMBER_WORDS.get(word) == "":
            yield Token("several", *match.span())
        elif word in NUMBER_WORDS:
            after = match.start() + len(word)
            quantity = next(find_quantities(NUMBER_WORDS[word] + prose[after : after + 40]), None)
            unit = f" {quantity.unit}" if quantity and quantity.has_unit and word not in ("once", "twice") else ""
            yield Token(word + unit, match.start(), match.end())


def spelling(identifier: str) -> list[str]:
    """The tokens that must be there. Spacing and an empty or elided list of arguments are free."""
    bare = re.sub(r"(?<=\w)\((?:\.\.\.|…)?\)$", "", identifier)
    return [token.text.replace("'", '"') for token in tokens(bare.replace("<=", "≤").replace(">=", "≥"))]


def says(text: str, identifier: str) -> bool:
    """Whether `text` has the identifier whole, in code or not."""
    wanted = spelling(identifier)
    if len(wanted) == 1 and wanted[0].isalpha() and not _MIXED_CASE.fullmatch(identifier):
        whole_words = CODE.sub(lambda code: code[0].replace("-", "_"), text)
        return wanted[0].lower() in (token.text.lower() for token in tokens(whole_words))
    if _MIXED_CASE.fullmatch(identifier):
        singular = identifier.removesuffix("s")
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", singular).lower()
        found = [token.text.removesuffix("s") for token in tokens(text)]
        return singular in found or (identifier[0].isupper() and spaced in plain(text).lower().replace("-", " "))
    text = text.replace("<=", "≤").replace(">=", "≥").replace("'", '"')
    present = tokens(text)
    words = [token.text for token in present]
    return any(
        words[index : index + len(wanted)] == wanted
        and not (len(wanted) > 1 and _CARRIES_ON.match(text, present[index + len(wanted) - 1].end))
        for index, word in enumerate(words)
        if word == wanted[0]
    )
