"""`file`: the implementation has a file, with some phrases and without others."""

import re
from collections.abc import Iterator

from msgspec import Struct, field

from threadready.findings import Finding
from threadready.kinds.base import Case, Kind, Words
from threadready.markdown import is_markdown
from threadready.markdown.outline import HTML_COMMENT
from threadready.repository.tree import NothingToJudgeError, Tree

_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Phrases(Struct, frozen=True):
    present: list[str]


class File(Kind, frozen=True, kw_only=True, tag="file"):
    path: Words
    with_: tuple[Words, ...] = field(name="with", default=())
    without: tuple[Words, ...] = ()

    Facts = Phrases
    observed_settings = ("path", "with_", "without")

    def observe(self, tree: Tree) -> Phrases:
        text = tree.text(self.path, "path")
        shown = HTML_COMMENT.sub("", text) if is_markdown(self.path) else text
        if not shown.strip():
            raise NothingToJudgeError(f"{self.path} is empty.", "Write it, commit it, and pin that commit.", "path")
        if text.startswith("version https://git-lfs") or (self.without and "\0" in text):
            message = f"{self.path} is a Git LFS pointer or is not text, so its words cannot be read."
            raise NothingToJudgeError(message, "Commit it as UTF-8 text.", "path")
        # Each is judged the way that errs towards blocking.
        required = [phrase for phrase in self.with_ if _is_in(phrase, shown, whole=True)]
        return Phrases(required + [phrase for phrase in self.without if _is_in(phrase, text, whole=False)])

    def gist(self, facts: Phrases) -> dict[str, str]:
        return {self.path: " ".join(["exists", *(f'and says "{phrase}"' for phrase in facts.present)])}

    def judge(self, facts: Phrases, case: Case) -> Iterator[Finding]:
        hint = "Finish the file in the implementation, commit it, and pin that commit."
        for phrase in self.with_:
            if phrase not in facts.present:
                yield case.fault("phrase-missing", f'{self.path} does not say "{phrase}".', hint, "with")
        for phrase in self.without:
            if phrase in facts.present:
                yield case.fault("phrase-present", f'{self.path} still says "{phrase}".', hint, "without")

    def summary(self, facts: Phrases) -> str:
        return f"{self.path} exists" + " and reads as required" * bool(self.with_ or self.without)


def _plain(text: str) -> str:
    """Wrapping, emphasis and letter case neither hide a phrase nor supply one."""
    bare = re.sub(r"(?m)^[ \t>]+|[*`]|\b_+|_+\b", "", text)
    return " ".join(bare.translate(_STRAIGHT_QUOTES).casefold().split())


def _is_in(phrase: str, text: str, *, whole: bool) -> bool:
    """ "Unsupported" never says "supported". Nor, for a `whole` phrase, does "0.3.10" say "0.3.1"."""
    wanted = _plain(phrase)
    if not wanted:
        return phrase in text
    before, after = r"(?<![^\W_])" * wanted[0].isalnum(), r"(?![^\W_]|\.\d)" * (whole and wanted[-1].isalnum())
    return bool(re.search(before + re.escape(wanted) + after, _plain(text)))
