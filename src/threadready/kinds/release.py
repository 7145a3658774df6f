"""`release`: a version is tagged, and the pin is that commit or comes after it."""

from collections.abc import Iterator

from msgspec import Struct

from threadready.findings import Finding
from threadready.kinds.base import Case, Kind, Words
from threadready.repository.tree import Tree


class Tagged(Struct, frozen=True):
    """`tags` maps each tag of the version to its commit. `ahead` holds those that the pin does not contain."""

    tags: dict[str, str]
    ahead: list[str]


class Release(Kind, frozen=True, kw_only=True, tag="release"):
    version: Words
    tag: Words | None = None

    Facts = Tagged
    observed_settings = ("version", "tag")
    follows_commit = False

    @property
    def tag_names(self) -> tuple[str, ...]:
        return release_tags(self.version, self.tag)

    def observe(self, tree: Tree) -> Tagged:
        tags = tagged_commits(tree, self.tag_names)
        return Tagged(
            tags, [tag for tag, commit in tags.items() if not tree.repository.is_ancestor(commit, tree.commit)]
        )

    def gist(self, facts: Tagged) -> dict[str, str]:
        return {
            tag: f"{commit[:12]} {'after' if tag in facts.ahead else 'in'} the pin"
            for tag, commit in facts.tags.items()
        }

    def judge(self, facts: Tagged, case: Case) -> Iterator[Finding]:
        if not facts.tags:
            hint = f"Tag it as {' or '.join(self.tag_names)}, and run `threadready pin` (after `fetch`, for a URL)."
            yield case.fault("release-untagged", f"Release {self.version} is not tagged.", hint, "version")
        for tag in facts.ahead:
            hint = f"Run `threadready pin`, with a `ref` that contains {tag}. A shallow clone needs its history."
            yield case.fault("release-ahead", f"The pinned commit does not contain release {tag}.", hint, "version")

    def summary(self, facts: Tagged) -> str:
        return f"release {self.version} is tagged"


def release_tags(version: str, tag: str | None = None) -> tuple[str, ...]:
    number = version.removeprefix("v")
    return (tag,) if tag else (number, f"v{number}")


def tagged_commits(tree: Tree, names: tuple[str, ...]) -> dict[str, str]:
    """Only a tag of exactly that name counts: never a branch, a release candidate or an abbreviated commit."""
    repository = tree.repository
    found = {name: repository.commit(f"refs/tags/{name}") for name in names if name in repository.tags}
    return {name: commit for name, commit in found.items() if commit}
