"""`register`: each objection is answered or marked open, the required topics are covered, and none blocks."""

from collections.abc import Iterator
from typing import Literal

from threadready.findings import Finding, Place, counted, error
from threadready.kinds.base import Case, Kind, Words
from threadready.repository.tree import NothingToJudgeError


class Register(Kind, frozen=True, kw_only=True, tag="register"):
    topics: tuple[Words, ...] = ()
    comments: Literal["resolved"] | None = None

    needs_implementation = False

    def judge(self, facts: None, case: Case) -> Iterator[Finding]:
        register = case.papers.register
        if not register or not register.objections:
            hint = f"Write those that you expect in {register.path if register else f'register/{case.papers.id}.yml'}."
            raise NothingToJudgeError("The proposal has no objections on record.", hint)
        for objection in register.objections:
            place = register.place(objection)
            if objection.state == "blocking":
                hint = "Give it a `resolution`: accepted, declined, withdrawn or superseded."
                yield error("objection-blocks", place, f"{objection.id} blocks and is not resolved.", hint)
            elif objection.state == "unanswered":
                hint = "Give it an `answer`, or say under `open` what you ask of the thread."
                yield error("objection-unanswered", place, f"{objection.id} is neither answered nor open.", hint)
        covered = {topic.casefold() for objection in register.objections for topic in objection.topics}
        for topic in self.topics:
            if topic.casefold() not in covered:
                hint = f"Add an objection with `topics: [{topic}]` to {register.path}."
                yield case.fault("topic-uncovered", f"No objection covers the topic “{topic}”.", hint, "topics")
        if self.comments:
            yield from _open_comments(case)

    def summary(self, facts: None) -> str:
        return "every objection is answered or open, and none blocks"


def _open_comments(case: Case) -> Iterator[Finding]:
    from threadready.load.comments import comments_path, load_comments, threads

    if waiting := [
        thread
        for thread in threads(load_comments(case.papers.root, case.papers.id))
        if any(comment.is_open for comment in thread)
    ]:
        message = f"{counted(len(waiting), 'review comment is', 'review comments are')} still open."
        hint = "Resolve each, or promote it to an objection: see `threadready comments --help`."
        yield error("comments-open", Place(comments_path(case.papers.id)), message, hint)
