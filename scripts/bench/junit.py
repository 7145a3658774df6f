"""Reading and counting a large JUnit report, beside junitparser."""

import tempfile
from pathlib import Path

from harness import PEERS, THREADREADY, compare, measure

PEER = """
import sys, junitparser
report = junitparser.JUnitXml.fromfile(sys.argv[1])
report.update_statistics()
print(report.tests, report.failures, report.errors, report.skipped)
"""


def write_report(path: Path, cases: int) -> None:
    """In pytest's shape, with one case in 50 failed and one in 20 skipped."""
    failure = '<failure message="assert 1 == 2">' + "a line of the traceback\n" * 15 + "</failure>"
    with path.open("w") as report:
        report.write(f'<testsuites><testsuite name="pytest" tests="{cases}">')
        for number in range(cases):
            result = failure if number % 50 == 0 else '<skipped message="slow"/>' if number % 20 == 1 else ""
            names = f'classname="tests.unit.test_module_{number // 200}" name="test_behaviour[case-{number}]"'
            report.write(f'<testcase {names} time="0.003">{result}</testcase>')
        report.write("</testsuite></testsuites>")


with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "report.xml")
    for cases, runs in ((100_000, 7), (1_000_000, 3)):
        write_report(path, cases)
        ours = measure([THREADREADY, "evidence", "show", path, "--format", "json"], runs=runs)
        theirs = measure([PEERS / "bin" / "python", "-c", PEER, path], runs=runs)
        compare(f"JUnit report of {cases:,} cases", ours, "junitparser", theirs, at_most=0.5)
