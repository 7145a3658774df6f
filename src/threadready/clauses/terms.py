"""A text's terms: its identifiers, formulas, names and figures."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from threadready.clauses.lexicon import INCIDENTAL_NUMBERS, MARKS, NUMBER_WORDS, STOP_WORDS
from threadready.clauses.words import CODE, TOKEN, Token, plain, tokens
from threadready.units import Quantity, find_quantities, parse_quantity

_ARGUMENTS = r"\((?:[^()]|\([^()]*\)){0,200}\)"
_OPERAND = rf"\w+(?:(?:\.|::)\w+)*(?:(?!\(s\)){_ARGUMENTS})?"
_EXPRESSION = re.compile(rf"(?<![\w-])(?:--[a-z][\w-]*|{_OPERAND})(?:(?:=| [=+*] ){_OPERAND})*")
_LOOKS_LIKE_CODE = re.compile(r"^--|\w[_(=]|::|[^\W\d]{2}\.[a-z]|^[A-Z]?[a-z]+[A-Z][a-z]")
_MIXED_CASE = re.compile(r"[A-Za-z][a-z]+(?:[A-Z][a-z]+)+")
_HUMP = re.compile(r"[A-Z][a-z]+")
_QUOTES = str.maketrans("'‘’“”", 5 * '"')
_NAME = re.compile(r"(?<=[^\s.:!?] )[A-Z]\w+|\b[A-Z]{2}\w*|\b[A-Za-z]+\d\w*")
_NUMBER_WORD = re.compile(r"[a-z]+(?:-[a-z]+){0,2}", re.I)
_ONE_PERIOD = re.compile(r"\ban? (?:minute|hour|day|week)\b")
_VERSION = re.compile(r"(?<![\w.])(?:v(?=\d)|(?=\d+\.\d+\.\d|\d+\.x))(\d+(?:\.(?:\d+|x))*)\b")
_REFERENCE = re.compile(r"(?:§ ?|#|\b(?:section|figure|table|step|invariant|principle|rule)s? )[\d.]+|\(\d\)", re.I)
_CARRIES_ON = re.compile(r"[/-]\w| ?[+*] ?\w|\[| [-/%] [^\x02]*\x03")


class Figure(Struct, frozen=True, omit_defaults=True):
    """`text` is a number and its unit. `sign` is the symbol of its bound, where one was written."""

    text: str
    bound: Literal["at most", "at least", "exactly", ""] = ""
    sign: str = ""

    @property
    def number(self) -> str:
        return "1" if _ONE_PERIOD.match(self.text) else NUMBER_WORDS.get(self.text.partition(" ")[0], "")

    @property
    def is_incidental(self) -> bool:
        return self.text in INCIDENTAL_NUMBERS or bool(_ONE_PERIOD.match(self.text))

    @property
    def quantity(self) -> Quantity | None:
        return _quantity(" ".join([self.number, *self.text.split()[1:]]) if self.number else self.text)

    def equals(self, other: "Figure") -> bool:
        mine, theirs = self.quantity, other.quantity
        if not mine or not theirs:
            return self.text.lstrip("v").split()[0] == other.text.lstrip("v").split()[0]
        # A bare decimal may be a version, and 3.10 is not 3.1.
        may_be_versions = not mine.has_unit and "." in mine.digits and "." in theirs.digits
        return mine.equals(theirs) and not (may_be_versions and mine.digits != theirs.digits)


@lru_cache(maxsize=1 << 10)
def _quantity(text: str) -> Quantity | None:
    """What a count counts is left out, since that is the author's to name."""
    found = parse_quantity(text)
    return found._replace(unit="") if found and not found.has_unit else found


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
    spelt = [*_spelt_figures(prose), *(Token(match[0], *match.span()) for match in _ONE_PERIOD.finditer(prose))]
    if not any(map(str.isdigit, prose)):
        return sorted(spelt, key=lambda token: token.start)
    prose = _REFERENCE.sub(lambda match: " " * len(match[0]), prose)
    found = [Token(match[0], *match.span()) for match in _VERSION.finditer(prose)]
    prose = _VERSION.sub(lambda match: " " * len(match[0]), prose)
    for quantity in find_quantities(prose):
        is_measure = quantity.has_unit or quantity.power
        is_plural = quantity.unit.endswith("s") and quantity.unit.islower() and quantity.unit not in STOP_WORDS
        text = quantity.text if is_measure or (is_plural and quantity.digits not in "01") else quantity.digits
        end = quantity.start + len(text) if is_measure and prose.startswith(text, quantity.start) else quantity.end
        found.append(Token(text, quantity.start, end))
    return sorted(found + spelt, key=lambda token: token.start)


def _spelt_figures(prose: str) -> Iterator[Token]:
    if NUMBER_WORDS.keys().isdisjoint(tokens(prose.lower())):
        return
    for match in _NUMBER_WORD.finditer(prose):
        whole = match[0].lower()
        word = whole if whole in NUMBER_WORDS else "once" if whole.endswith("-once") else whole.partition("-")[0]
        if NUMBER_WORDS.get(word) == "":
            yield Token("several", *match.span())
        elif word in NUMBER_WORDS:
            after = match.start() + len(word)
            quantity = next(find_quantities(NUMBER_WORDS[word] + prose[after : after + 40]), None)
            unit = f" {quantity.unit}" if quantity and quantity.has_unit and word not in ("once", "twice") else ""
            yield Token(word + unit, match.start() + whole.rindex(word), match.end())


def _uniform(text: str) -> str:
    return text.replace("<=", "≤").replace(">=", "≥").translate(_QUOTES)


def spelling(identifier: str) -> list[str]:
    """The tokens that must be there. Spacing, quotes and an empty or elided list of arguments are free."""
    bare = identifier.removesuffix("()").removesuffix("(...)").removesuffix("(…)")
    return tokens(_uniform(bare)) or tokens(identifier)


def says(text: str, identifier: str) -> bool:
    """Whether `text` has the identifier whole, in code or not."""
    if _MIXED_CASE.fullmatch(identifier):
        singular = identifier.removesuffix("s")
        spaced = " ".join(_HUMP.findall(singular)).lower()
        is_spelt_out = identifier[0].isupper() and spaced in plain(text).lower().replace("-", " ")
        return is_spelt_out or not {singular, f"{singular}s"}.isdisjoint(tokens(text))
    wanted = spelling(identifier)
    if len(wanted) == 1 and wanted[0].isalpha() and wanted[0].islower():
        whole_words = CODE.sub(lambda code: code[0].replace("-", "_"), text)
        return wanted[0].lower() in tokens(whole_words.lower())
    text = _uniform(text)
    present = list(TOKEN.finditer(text))
    words = [match[0] for match in present]
    return any(
        words[index : index + len(wanted)] == wanted
        and not (len(wanted) > 1 and _CARRIES_ON.match(text, present[index + len(wanted) - 1].end()))
        and not (index and words[index - 1] in "+*" and not {"+", "*"}.isdisjoint(wanted))
        for index, word in enumerate(words)
        if word == wanted[0]
    )
