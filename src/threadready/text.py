"""Small changes to other people's text, on its way to a terminal, a file, a page or a mail."""

import re
from collections.abc import Sequence

# Controls, lone surrogates, and the marks that reorder or hide text on a terminal.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
# Neither a version (react@18.2.0, checkout@v4) nor a clone address (git@host.org:owner/name).
_ADDRESS = re.compile(r"<?(?:mailto:)?(?<![\w.+%=-])([\w.+%=-]++)@(?:[\w-]++\.)++[^\W\d_]{2,}(?![\w-]|:[\w.-]+/)>?")


def without_controls(text: str) -> str:
    return _UNPRINTABLE.sub("", re.sub("\r\n?|[\v\f\u2028\u2029]", "\n", text))


def one_line(text: str) -> str:
    return " ".join(without_controls(text).split())


def without_addresses(text: str, *, keep_user: bool = False) -> str:
    return _ADDRESS.sub(r"\1" if keep_user else "(address removed)", text)


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def shortened(text: str, length: int) -> str:
    text = one_line(text)
    return text if len(text) <= length else text[: length - 3].rsplit(" ", 1)[0] + "..."


def folded_words(text: str) -> str:
    """For comparing names and headings: their words alone, in one case."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
