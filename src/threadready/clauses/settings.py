"""What a checklist says of single clauses."""

from msgspec import Struct

from threadready.load.yamlfile import SettingError


class Waiver(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A deliberate omission: of a whole clause, or of one `term` of it."""

    clause: str
    term: str | None = None
    reason: str

    def __post_init__(self) -> None:
        if not any(map(str.isalpha, self.reason)):
            raise SettingError("A waiver needs a reason.", "Say why, for reviewers to read.", "reason")


class Backing(Struct, frozen=True, kw_only=True):
    """Tests that show a clause to hold."""

    clause: str
    evidence: str
    tests: tuple[str, ...]

    def __post_init__(self) -> None:
        if not self.tests or not all(self.tests):
            raise SettingError("No test is named.", "Name the tests that back the clause.", "tests")
