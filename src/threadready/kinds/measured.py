"""What the kinds that rest on evidence share."""

from threadready.evidence.currency import Evidence, Released, appraise
from threadready.kinds.base import Case, Kind, Words
from threadready.kinds.release import release_tags, tagged_commits
from threadready.load.yamlfile import SettingError
from threadready.repository.tree import Tree

ReleaseContents = dict[str, str]


class Measured(Kind, frozen=True, kw_only=True):
    """Its facts are the content hashes under the release's tags. The pin's own hash is in the lock for all to use."""

    evidence: Words
    environment: Words | None = None
    release: Words | None = None
    tag: Words | None = None

    Facts = ReleaseContents
    observed_settings = ("release", "tag")
    follows_commit = False

    def __post_init__(self) -> None:
        if self.tag and not self.release:
            raise SettingError("`tag` is the tag of a `release`, and none is named.", "Add `release`.", "tag")

    def observe(self, tree: Tree) -> ReleaseContents:
        tags = tagged_commits(tree, release_tags(self.release, self.tag)) if self.release else {}
        return {tag: tree.at(commit).content_hash for tag, commit in tags.items()}

    def gist(self, facts: ReleaseContents) -> dict[str, str]:
        return {tag: f"content {content[:12]}" for tag, content in facts.items()}

    def appraised(self, facts: ReleaseContents | None, case: Case) -> Evidence:
        release = Released(self.release, (facts or {}).values()) if self.release else None
        return appraise(self.evidence, case.papers, case.tree, case.locate("evidence"), self.environment or "", release)
