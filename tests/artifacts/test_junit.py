import subprocess
import sys

import pytest
from artifact_files import read

from threadready.artifacts.model import count_tests
from threadready.findings import InputError


def outcomes(body, suite='name="suite"'):
    return [test.outcome for test in read(f"<testsuite {suite}>{body}</testsuite>").tests]


@pytest.mark.parametrize(
    ("children", "outcome"),
    [
        ("", "passed"),
        ("<skipped/><failure/>", "failed"),
        ("<error/><failure/><skipped/>", "errored"),
        ("<flakyFailure><stackTrace/></flakyFailure>", "flaky"),
        ("<failure/><rerunFailure/><rerunError/>", "failed"),
        ("<system-out>&lt;failure/&gt;</system-out>", "passed"),
    ],
)
def test_the_worst_result_of_a_case_counts(children, outcome):
    assert outcomes(f'<testcase name="a">{children}</testcase>') == [outcome]


def test_a_status_attribute_is_a_result():
    cases = "".join(f'<testcase name="{status}" status="{status}"/>' for status in ("run", "notrun", "fail"))
    assert outcomes(cases) == ["passed", "skipped", "failed"]


def test_a_suite_that_failed_to_start_is_an_error():
    assert outcomes('<testcase name="a"/><error/>') == ["passed", "errored"]


def test_repeated_names_are_attempts_only_where_the_tool_means_that():
    twice = '<testcase name="a"/><testcase name="a"/>'
    assert outcomes(twice, 'name="pytest"') == ["flaky"]
    assert outcomes(twice, 'name="renamed" tests="1"') == ["flaky"]
    assert outcomes(f'<testsuite tests="1">{twice}</testsuite>', 'name="jest tests"') == ["passed", "passed"]
    assert outcomes(twice, 'name="other" tests="2"') == ["passed", "passed"]
    assert outcomes('<testcase name="a"><failure/></testcase><testcase name="a"/>', 'name="pytest"') == ["failed"]
    assert outcomes('<testsuite name="pytest"><testcase name="a"/></testsuite>' * 2) == ["passed", "passed"]


def test_count_attributes_never_stand_for_cases():
    report = read('<testsuite tests="6" failures="1"><testcase name="a"/></testsuite>')
    assert count_tests(report.tests)["tests"] == 1
    assert report.doubts == ("a suite counts failures that none of its test cases shows",)


def test_a_real_interrupted_pytest_run(tmp_path):
    (tmp_path / "test_real.py").write_text(
        "import pytest\n"
        "@pytest.fixture\ndef messy():\n    yield\n    raise OSError\n"
        "def test_fine(): pass\n"
        "def test_twice(messy): assert 0\n"
        "@pytest.mark.xfail\ndef test_known(): assert 0\n"
        "def test_stop(): raise KeyboardInterrupt\n"
    )
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "--junitxml=r.xml"]
    subprocess.run(command, cwd=tmp_path, capture_output=True)
    report = read((tmp_path / "r.xml").read_bytes())
    named = {test.name: test.outcome for test in report.tests if test.name}
    assert named == {"test_fine": "passed", "test_twice": "errored", "test_known": "skipped"}
    assert "interrupted" in report.doubts[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1"])
def test_the_declared_encoding_is_used(encoding):
    text = (
        f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?><testsuite><testcase name="é"/></testsuite>'
    )
    assert read(text.encode(encoding)).tests[0].name == "é"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<testsuite><testcase name="a"/>', "cut short"),
        ('<!DOCTYPE a [<!ENTITY e "x">]><testsuite><testcase name="&e;"/></testsuite>', "entities"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "other.xml">]><testsuite>&e;</testsuite>', "entities"),
        ("<coverage/>", "no JUnit report"),
        ("<testsuite>" * 100, "deeper than the limit"),
        ('<?xml version="1.0" encoding="nonsense"?><testsuite/>', "encoding"),
    ],
)
def test_bad_reports_are_named_with_their_cause(text, cause):
    with pytest.raises(InputError, match=f"report.xml .*{cause}"):
        read(text, "report.xml")
