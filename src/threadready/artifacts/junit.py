"""JUnit XML, as pytest, Surefire, Gradle, go-junit-report, Jest and others write it.

The report is streamed, and its properties, host names and captured output are never kept.
"""

from xml.parsers import expat

from threadready import limits
from threadready.artifacts.model import BEST_TO_WORST, Artifact, MalformedError, Outcome, TestCase

_RESULTS: dict[str, Outcome] = {
    "skipped": "skipped",
    "flakyFailure": "flaky",
    "flakyError": "flaky",
    "rerun": "flaky",
    "rerunFailure": "failed",
    "failure": "failed",
    "rerunError": "failed",
    "error": "errored",
}
# GoogleTest, CTest and others give the result as an attribute, at times with no element.
_STATUSES: dict[str, Outcome] = {
    **dict.fromkeys(("notrun", "disabled", "skipped", "ignored", "pending", "untested", "undefined"), "skipped"),
    **dict.fromkeys(("fail", "failed", "failure"), "failed"),
    **dict.fromkeys(("error", "errored"), "errored"),
}


def read(data: bytes) -> Artifact:
    reader = _Reader()
    try:
        reader.parser.Parse(data.lstrip(), True)
    except expat.ExpatError as failure:
        cause = f"is cut short or is not well-formed XML ({expat.ErrorString(failure.code)})"
        raise MalformedError(cause, failure.lineno) from None
    except (ValueError, LookupError):
        raise MalformedError("declares an encoding that cannot be read") from None
    return Artifact("JUnit XML", tests=reader.tests, doubts=tuple(dict.fromkeys(reader.doubts)))


class _Reader:
    def __init__(self) -> None:
        self.tests: list[TestCase] = []
        self.doubts: list[str] = []
        # For each open suite: its attributes, its own cases, and how many tests came before it.
        self.suites: list[tuple[dict[str, str], list[TestCase], int]] = []
        self.cases: list[TestCase] = []
        self.case: TestCase | None = None
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self.open_root
        self.parser.EndElementHandler = self.close
        self.parser.EntityDeclHandler = self.refuse_entity

    def refuse_entity(self, *_: object) -> None:
        raise MalformedError("declares XML entities, which are never expanded", self.parser.CurrentLineNumber)

    def open_root(self, tag: str, attributes: dict[str, str]) -> None:
        if tag not in ("testsuites", "testsuite"):
            raise MalformedError(f"is XML but no JUnit report: its root is <{tag[:40]}>", self.parser.CurrentLineNumber)
        self.parser.StartElementHandler = self.open
        self.open(tag, attributes)

    def open(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "testcase":
            self.case = case = TestCase(attributes.get("classname", ""), attributes.get("name", ""))
            self.cases.append(case)
            if "status" in attributes:
                case.outcome = _STATUSES.get(attributes["status"].lower(), "passed")
        elif tag in _RESULTS:
            if self.case is not None:
                _worsen(self.case, _RESULTS[tag], attributes.get("message", ""))
            elif tag != "skipped":
                self.cases.append(TestCase(self.suites[-1][0].get("name", ""), "[suite set-up]", _RESULTS[tag]))
        elif tag in ("testsuite", "testsuites"):
            if len(self.suites) == limits.NESTING:
                cause = f"nests suites deeper than the limit of {limits.NESTING}"
                raise MalformedError(cause, self.parser.CurrentLineNumber)
            self.cases = []
            self.suites.append((attributes, self.cases, len(self.tests)))

    def close(self, tag: str) -> None:
        if tag == "testcase":
            self.case = None
        elif tag in ("testsuite", "testsuites"):
            self.close_suite(*self.suites.pop())
            self.cases = self.suites[-1][1] if self.suites else []

    def close_suite(self, attributes: dict[str, str], cases: list[TestCase], first: int) -> None:
        names = {case.name for case in cases}
        if "" in names:
            self.doubts.append("a test case has no name, as when a run is interrupted")
        # Other tools count each repeat of a name as a test, for there it is another test with the same title.
        titles = {attributes.get("name"), *(outer.get("name") for outer, _, _ in self.suites)}
        is_pytest = titles & {"pytest", "pytest tests"} or (
            "jest tests" not in titles and 0 < _number(attributes, "tests") < len(cases)
        )
        self.tests += _merge_attempts(cases) if is_pytest and len(names) < len(cases) else cases
        if _number(attributes, "failures") + _number(attributes, "errors") and all(
            self.tests[index].outcome in ("passed", "skipped") for index in range(first, len(self.tests))
        ):
            self.doubts.append("a suite counts failures that none of its test cases shows")


def _number(attributes: dict[str, str], name: str) -> int:
    text = attributes.get(name, "")
    return int(text[:18]) if text.isdecimal() else 0


def _worsen(case: TestCase, outcome: Outcome, message: str) -> None:
    if BEST_TO_WORST.index(outcome) > BEST_TO_WORST.index(case.outcome):
        case.outcome, case.message = outcome, message[:200]


def _merge_attempts(cases: list[TestCase]) -> list[TestCase]:
    """pytest writes a failed attempt as a bare case, and a teardown error as a second case."""
    merged: dict[tuple[str, str], TestCase] = {}
    for case in cases:
        first = merged.setdefault((case.owner, case.name), case)
        if first is not case:
            _worsen(first, "flaky" if case.outcome == "passed" else case.outcome, case.message)
    return list(merged.values())
