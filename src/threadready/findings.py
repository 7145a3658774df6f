"""What the product has to say about a file, and the error that carries it."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Literal, NamedTuple, Self

from msgspec import Struct


class Place(NamedTuple):
    """A line of a file. The path is relative to the workspace, or to the implementation's root."""

    path: str
    line: int = 1

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class Finding(Struct, frozen=True):
    rule: str
    path: str
    line: int
    message: str
    hint: str
    severity: Literal["error", "warning"] = "error"
    proposal: str | None = None
    check: str | None = None
    blocks: bool = False

    @property
    def place(self) -> Place:
        return Place(self.path, self.line)

    @property
    def stops_the_mail(self) -> bool:
        return self.severity == "error" or self.blocks


def error(rule: str, place: Place, message: str, hint: str) -> Finding:
    return Finding(rule, place.path, place.line, message, hint)


def warning(rule: str, place: Place, message: str, hint: str) -> Finding:
    return Finding(rule, place.path, place.line, message, hint, "warning")


def blocker(rule: str, place: Place, message: str, hint: str) -> Finding:
    """A warning while the proposal is being written, and an error in `check-ready`."""
    return Finding(rule, place.path, place.line, message, hint, "warning", blocks=True)


class InputError(Exception):
    """Input that cannot be used. Commands print its findings and exit with status 2."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = tuple(dict.fromkeys(findings))
        super().__init__(self.findings)

    @classmethod
    def at(cls, place: Place, message: str, hint: str) -> Self:
        return cls([error("input", place, message, hint)])

    def __str__(self) -> str:
        return "\n".join(f"{finding.place}: {finding.message} {finding.hint}" for finding in self.findings)


class InputErrors:
    """Gathers errors from independent steps, so that one run reports them all."""

    def __init__(self) -> None:
        self.findings: list[Finding] = []

    def add(self, place: Place, message: str, hint: str) -> None:
        self.findings.append(error("input", place, message, hint))

    @contextmanager
    def gathered(self) -> Iterator[None]:
        try:
            yield
        except InputError as failure:
            self.findings.extend(failure.findings)

    def raise_any(self) -> None:
        if self.findings:
            raise InputError(self.findings)


def did_you_mean(given: str, choices: Collection[str], otherwise: str = "") -> str:
    """A next step for a name that is not among `choices`."""
    from rapidfuzz.distance.Indel import normalized_similarity

    # Every broken link is compared with every anchor, so past some number there is no suggestion.
    compared = choices if len(choices) <= 1000 else ()
    likeness, closest = max(((normalized_similarity(given[:200], name), name) for name in compared), default=(0, ""))
    if likeness >= 0.6:
        return f"Did you mean `{closest}`?"
    return otherwise or (f"Use one of: {some(choices, 12)}." if choices else "Correct or remove it.")


def some(names: Collection[str], most: int = 5) -> str:
    shown = list(islice(names, most))
    return ", ".join(shown) + (f" and {len(names) - most} more" if len(names) > most else "")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"
