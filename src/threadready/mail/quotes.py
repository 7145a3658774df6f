"""Telling a sender's own words from the text that they quote."""

import re
from collections.abc import Container, Iterator
from itertools import groupby

_RUN_WORDS = 6

_QUOTED = re.compile(r"\s*(?:>|[A-Z]{1,4}> )")
_RULE = re.compile(r"\s*(?:[-_=*~]\s?){4,}\s*$")
_FOOTER = re.compile(
    r"""^(?:--[ ]?$
    | -----BEGIN[ ]PGP[ ]SIGNATURE
    | to[ ]unsubscribe(?:,|[ ]from)[ ]
    | [ \t]*-{2,}[ ]?forwarded[ ]message | begin[ ]forwarded[ ]message:
    )""",
    re.I | re.M | re.X,
)
_DEVICE = re.compile(r"^(?:sent from (?:my|yahoo|mail)|get outlook for) .{1,40}$", re.I | re.M)
_ORIGINAL = re.compile(
    r"""^(?:[ \t]*-{2,}[ ]?(?:original|ursprüngliche|message[ ]d'origine|mensaje[ ]original|原始邮件)[^\n]*--
    | [ \t*]*(?:from|von|de|van|från|发件人)[ ]?[:：][^\n]+\n(?:[^\n]+\n){0,3}?
      [ \t*]*(?:sent|date|gesendet|envoyé|enviado|verzonden|skickat|发送时间)[ ]?[:：]
    )""",
    re.I | re.M | re.X,
)
_PGP_HEADER = re.compile(r"-----BEGIN PGP SIGNED MESSAGE-----\n(?:Hash:.*\n)*")
_WROTE = re.compile(
    r"(?:\b(?:wrote|writes|schrieb|schreef|skrev|écrit|escribió|escreveu|ha scritto)\b.{0,100}|写道|>)\s?[:：]$"
)
_HEADER_LIKE = re.compile(r"@|\d:\d\d|\b(?:subject|betreff|objet|asunto|onderwerp) ?:|^\W*(?:from|to|cc):", re.I)
_DATED = re.compile(r"\d:\d\d|\b(?:19|20)\d\d\b|\d/\d\d?/\d\d|@")
_OPENS_ATTRIBUTION = re.compile(r"\s*(?:On|Le|Am|El|Em|Op|Il|Den|At|在)\b|\s*\d{4}[-/年]")


def runs(text: str) -> Iterator[int]:
    """A hash of each run of six words, by which a passage is known again after rewrapping."""
    words = re.findall(r"\w+", text.casefold())
    return map(hash, zip(*(words[start:] for start in range(_RUN_WORDS)), strict=False))


def own_paragraphs(text: str, earlier: Container[int] = (), *, has_parent: bool = False) -> list[str]:
    """The sender's paragraphs, each on one line. `earlier` holds the `runs` of the messages that came before.

    Answers typed into an unmarked copy of a message can be told from it only where that parent is among them.
    """
    if _PGP_HEADER.search(text):
        text = re.sub(r"(?m)^- (?=-)", "", _PGP_HEADER.sub("", text))
    footer = _FOOTER.search(text)
    text = _DEVICE.sub("", text[: footer.start()] if footer else text)
    lines, copy_start = _without_quotes(text.split("\n"))
    if original := _ORIGINAL.search(text):
        copy_start = min(copy_start, text.count("\n", 0, original.start()))
    own = _paragraphs(lines[:copy_start], earlier)
    if has_parent:
        inserted = _paragraphs(lines[copy_start:], earlier)
        own += [words for words in inserted if _is_answer(words, earlier)]
    # A message that is all repetition was sent twice, or by someone who asks the same.
    return own or _paragraphs(lines[:copy_start], ())


def _paragraphs(lines: list[str], earlier: Container[int]) -> list[str]:
    groups = (list(group) for filled, group in groupby(lines, key=lambda line: bool(line.strip())) if filled)
    kept = (" ".join(" ".join(_without_repeats(group, earlier)).split()) for group in groups)
    return [paragraph for paragraph in kept if paragraph]


def _is_answer(paragraph: str, earlier: Container[int]) -> bool:
    found = list(runs(paragraph))
    return len(found) >= 3 and not _HEADER_LIKE.search(paragraph) and not any(run in earlier for run in found)


def _without_quotes(lines: list[str]) -> tuple[list[str], int]:
    """The lines with marked quotes blanked, and the line where a quote with no marks begins."""
    own = ["" if _QUOTED.match(line) or _RULE.match(line) else line for line in lines]
    copy_start = len(lines)
    for at, line in enumerate(own):
        if (start := _attribution_start(own, at)) is not None:
            own[start : at + 1] = [""] * (at + 1 - start)
            following = next((lines[after] for after in range(at + 1, len(lines)) if lines[after].strip()), "")
            if not _QUOTED.match(following) and _DATED.search(" ".join(lines[start : at + 1])):
                copy_start = min(copy_start, at)
        elif line and _is_spill(lines, at):
            own[at] = ""
    return own, copy_start


def _attribution_start(lines: list[str], at: int) -> int | None:
    """Where an "On Monday, A wrote:" that ends on line `at` begins. It may be wrapped over three lines."""
    if not lines[at].rstrip().endswith((":", "：")) or not _WROTE.search(lines[at].rstrip()[-200:]):
        return None
    for start in range(at, max(at - 3, -1), -1):
        if not lines[start].strip():
            break
        if _OPENS_ATTRIBUTION.match(lines[start]) and _DATED.search(" ".join(lines[start : at + 1])):
            return start
    return at if _DATED.search(lines[at]) or len(lines[at].split()) <= 4 else None


def _is_spill(lines: list[str], at: int) -> bool:
    """Whether a line is the end of a long quoted line, which a client wrapped without marking it."""
    if not 0 < at < len(lines) - 1 or not (_QUOTED.match(lines[at - 1]) and _QUOTED.match(lines[at + 1])):
        return False
    return len(lines[at - 1]) + len(lines[at].split()[0] if lines[at].strip() else "") >= 70 and len(lines[at]) < 30


def _without_repeats(lines: list[str], earlier: Container[int]) -> list[str]:
    """Without the lines whose words were nearly all copied from an earlier message."""
    sizes = [len(re.findall(r"\w+", line.casefold())) for line in lines]
    copied = [False] * sum(sizes)
    for at, run in enumerate(runs(" ".join(lines))):
        if run in earlier:
            copied[at : at + _RUN_WORDS] = [True] * _RUN_WORDS
    kept, at = [], 0
    for line, size in zip(lines, sizes, strict=True):
        if not size or sum(copied[at : at + size]) < 0.9 * size:
            kept.append(line)
        at += size
    return kept
