import pytest
from artifact_files import junit, read

from threadready.evidence import matrix, names

TESTS = {
    "tests.test_log.TestLog::test_append[file]": "passed",
    "tests.test_log::test_append_twice": "passed",
    "tests.test_restart::test_other": "passed",
    "com.example.CodecTest::roundTrip(String)[1]": "passed",
    "example.org/m/store::TestOpen": "passed",
    "example.org/m/store::TestOpen/empty": "passed",
    "Store › reads::reads a/b (fast)": "passed",
}


def index_of(outcomes):
    return names.TestIndex(read(junit(outcomes)).tests)


@pytest.mark.parametrize(
    ("wanted", "count"),
    [
        ("test_append[file]", 1),
        ("test_append_twice", 1),
        ("tests/test_log.py::TestLog::test_append[file]", 1),
        ("test_log.test_append_twice", 1),
        ("TestLog::*", 1),
        ("test_append*", 2),
        ("CodecTest#roundTrip", 1),
        ("store.TestOpen", 2),
        ("TestOpen/empty", 1),
        ("reads a/b (fast)", 1),
        ("reads a", 0),
        ("test_restart", 0),
        ("append", 0),
        ("test_append[f]", 0),
        ("Log::test_append", 0),
        ("other.py::test_append_twice", 0),
    ],
)
def test_names_as_people_give_them(wanted, count):

    assert len(index_of(TESTS).find(wanted)) == count


def states(outcomes, name="test_{scenario}[{store}]", skips=(), **axes):
    settings = matrix.MatrixSettings((name,), axes or {"scenario": ("a", "b", "c"), "store": ("x", "y")})
    return [(cell.state, cell.holds) for cell in matrix.build_matrix(settings, index_of(outcomes), skips).cells]


def test_cells_are_told_apart():
    outcomes = {"test_a[x]": "passed", "test_a[y]": "failed", "test_b[x]": "flaky"}
    outcomes |= {"test_b[y]": "skipped", "test_c[x]": "skipped", "test_cc[y]": "passed"}
    assert states(outcomes, skips=[matrix.Skip("No disk.", cell={"store": ("y",)})]) == [
        ("passed", True),
        ("failed", False),
        ("flaky", False),
        ("skipped", True),
        ("skipped", False),
        ("missing", False),
    ]


def test_one_test_proves_one_cell():
    found = states({"test_a_b_c": "passed"}, "test_{left}_{right}", left=("a", "a_b"), right=("b_c", "c"))
    assert [state for state, _ in found] == ["passed", "missing", "missing", "missing"]


def test_a_cell_is_as_bad_as_its_worst_test():
    assert states({"one::test_a[x]": "passed", "two::test_a[x]": "errored"})[0] == ("errored", False)
