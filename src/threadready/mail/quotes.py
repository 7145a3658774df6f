"""Telling a sender's own words from the text that they quote."""

import re
from collections.abc import Container, Iterator
from itertools import groupby

_RUN_WORDS = 6

_QUOTED = re.compile(r"\s*(?:>|[A-Z]{1,4}> )")
_RULE = re.compile(r"\s*(?:[-_=*~]\s?){4,}\s*$")
_LIST_FOOTER = re.compile(
    r"^to unsubscribe(?:, e-?mail:| from (?:this|the) (?:\w+ )?(?:list|group)\b[^?\n]*$).*(?:\n[^>\n].*){0,3}",
    re.I | re.M,
)
_APPENDED = re.compile(
    r"^(?:-----BEGIN PGP SIGNATURE|[ \t]*-{2,} ?forwarded message|begin forwarded message:)", re.I | re.M
)
_QUESTION_OR_VOTE = re.compile(r"\w\?(?:\s|$)|(?:^|\s)[-+][01](?:[.,!]?$|[.,!]? +[(a-z])|\b[Vv]eto\b")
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
_DATED = re.compile(r"\d:\d\d|\d[-/.]\d\d?[-/.]\d\d|\b\d\d?\b\D{1,16}\b(?:19|20)\d\d\b|\d日|@")
_OPENS_ATTRIBUTION = re.compile(r"\s*(?:On|Le|Am|El|Em|Op|Il|Den|At|在)\b|\s*\d{4}[-/年]")


def runs(text: str) -> Iterator[int]:
    """A hash of each run of six words, by which a passage is known again after rewrapping."""
    words = re.findall(r"\w+", text.casefold())
    return map(hash, zip(*(words[start:] for start in range(_RUN_WORDS)), strict=False))


def known_by(text: str) -> Iterator[int]:
    """The `runs`, and a hash of each paragraph, for what is too short to have any."""
    yield from runs(text)
    yield from map(hash, _paragraphs(text.split("\n"), ()))


def own_paragraphs(text: str, earlier: Container[int] = (), *, has_parent: bool = False) -> list[str]:
    """The sender's paragraphs, each on one line. `earlier` holds what the messages before it are `known_by`.

    Answers typed into an unmarked copy of a message can be told from it only where that parent is among them.
    """
    if _PGP_HEADER.search(text):
        text = re.sub(r"(?m)^- (?=-)", "", _PGP_HEADER.sub("", text))
    text = _LIST_FOOTER.sub("", text)
    appended = _APPENDED.search(text)
    body = _DEVICE.sub("", text[: appended.start()] if appended else text)
    marked = body.split("\n")
    lines, copy_start = _without_quotes(marked, earlier, has_parent)
    if original := _ORIGINAL.search(body):
        copy_start = min(copy_start, body.count("\n", 0, original.start()))
    above = list(_unsigned(lines[:copy_start], marked))
    own = _paragraphs(above, earlier)
    if has_parent:
        inserted = _paragraphs(lines[copy_start:], earlier)
        own += [words for words in inserted if _is_answer(words, earlier)]
    # A message that is all repetition was sent twice, or by someone who asks the same. One that is all signature,
    # copy or forwarded mail may have been misread, so its reader gets to judge.
    unmarked = _unmarked(text.split("\n"))
    return own or _paragraphs(above, ()) or _paragraphs(unmarked, earlier) or _paragraphs(unmarked, ())


def _unmarked(lines: list[str]) -> list[str]:
    return ["" if _QUOTED.match(line) or _RULE.match(line) else line for line in lines]


def _unsigned(lines: list[str], marked: list[str]) -> Iterator[str]:
    """Without signatures, each of which runs to the next quote. People also type a bare `--` between their points."""
    for _, group in groupby(zip(lines, marked, strict=False), key=lambda pair: bool(_QUOTED.match(pair[1]))):
        part = [line for line, _ in group]
        end = len(part)
        for at in reversed([at for at, line in enumerate(part) if line in ("--", "-- ")]):
            after = part[at + 1 : end]
            is_prose = part[at] == "--" and any(re.search(r"\w\w[.!]$", line.rstrip()) for line in after)
            if is_prose or any(_QUESTION_OR_VOTE.search(line) for line in after):
                part[at] = ""
            else:
                part[at:end] = [""] * (end - at)
            end = at
        yield from part


def _paragraphs(lines: list[str], earlier: Container[int]) -> list[str]:
    groups = (list(group) for filled, group in groupby(lines, key=lambda line: bool(line.strip())) if filled)
    kept = (" ".join(" ".join(_without_repeats(group, earlier)).split()) for group in groups)
    return [paragraph for paragraph in kept if paragraph]


def _is_answer(paragraph: str, earlier: Container[int]) -> bool:
    found = list(runs(paragraph))
    is_telling = len(found) >= 3 or _QUESTION_OR_VOTE.search(paragraph)
    is_new = not any(run in earlier for run in found) and hash(paragraph) not in earlier
    return bool(is_telling) and is_new and not _HEADER_LIKE.search(paragraph)


def _without_quotes(lines: list[str], earlier: Container[int], has_parent: bool) -> tuple[list[str], int]:
    """The lines with marked quotes blanked, and the line where a quote with no marks begins."""
    own, copy_start = _unmarked(lines), len(lines)
    # An unmarked copy of a known parent repeats some of it.
    repeats = [at for at, line in enumerate(own) if has_parent and any(run in earlier for run in runs(line))]
    last_repeat = max(repeats, default=-1)
    for at, line in enumerate(own):
        if (start := _attribution_start(own, at)) is not None:
            words = " ".join(lines[start : at + 1])
            following = next((lines[after] for after in range(at + 1, len(lines)) if lines[after].strip()), "")
            is_copy = not _QUOTED.match(following) and _DATED.search(words) and (not has_parent or at < last_repeat)
            copy_start = min(copy_start, at) if is_copy else copy_start
            if is_copy or _QUOTED.match(following) or (_OPENS_ATTRIBUTION.match(words) and _HEADER_LIKE.search(words)):
                own[start : at + 1] = [""] * (at + 1 - start)
        elif line and _is_spill(lines, at, earlier):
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


def _is_spill(lines: list[str], at: int, earlier: Container[int]) -> bool:
    """Whether a line is the end of a long quoted line, which a client wrapped without marking it."""
    if not 0 < at < len(lines) - 1 or not (_QUOTED.match(lines[at - 1]) and _QUOTED.match(lines[at + 1])):
        return False
    before, line = lines[at - 1].rstrip(), lines[at].strip()
    if line == ":":  # French puts a space before the colon of an attribution.
        return True
    known = [run in earlier for run in runs(before)]
    if known and known[-1]:
        added = list(runs(f"{before} {line}"))[len(known) :]
        return bool(added) and all(run in earlier for run in added)
    goes_on = line[:1].islower() and not before.endswith((".", "?", "!")) and not _QUESTION_OR_VOTE.search(line)
    return goes_on and len(before) + len(line.split()[0]) >= 70 and len(line) < 30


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
