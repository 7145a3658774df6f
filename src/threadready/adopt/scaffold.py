"""A workspace's own files: the site's settings and the make targets."""

import re

from threadready.adopt.plan import Plan
from threadready.findings import InputError
from threadready.load.yamlfile import YamlFile
from threadready.load.yamlnodes import plain
from threadready.site.settings import starter

_INCLUDED = "threadready.mk"
_TARGETS = {
    "check": "$(THREADREADY) check $(ID)",
    "check-ready": "$(THREADREADY) check-ready $(ID)",
    "sync": "$(THREADREADY) sync $(ID)",
    "serve": "$(MKDOCS) serve",
    "site": "$(MKDOCS) build",
    "mirror": "$(THREADREADY) mirror $(ID)",
    "announce": "$(THREADREADY) announce $(ID)",
}


def scaffold(plan: Plan) -> None:
    if not plan.has("checklist") and not any(name.startswith("checklist/") for name in plan.files):
        plan.add("checklist/.gitkeep", "")
    _site(plan)
    _make_targets(plan)


def _site(plan: Plan) -> None:
    if name := plan.first_of("mkdocs.yml", "mkdocs.yaml"):
        try:
            plan.steps += _site_steps(YamlFile(name, plan.read(name)))
        except InputError:
            plan.steps.append(f"{name} cannot be read. Mend it, and see that its plugins include `threadready`.")
        return
    # MkDocs empties its output folder, so that must not be one which the project already has.
    output = "site"
    while plan.has(output):
        output = f"review-{output}"
    plan.add("mkdocs.yml", starter(plan.root.name) + f"site_dir: {output}\n" * (output != "site"))
    if not plan.has("docs"):
        plan.add("docs/.gitkeep", "")
    if not plan.has(".gitignore"):
        plan.add(".gitignore", f"/{output}/\n/build/\n")
    else:
        ignored = {line.strip(b"/ ") for line in plan.read(".gitignore").splitlines()}
        if missing := [f"/{folder}/" for folder in (output, "build") if folder.encode() not in ignored]:
            plan.steps.append(f"To keep what is built out of git, add to .gitignore: {' and '.join(missing)}")


def _site_steps(file: YamlFile) -> list[str]:
    steps = []
    plugins, theme = plain(file.node("plugins")), plain(file.node("theme"))
    if not any(
        entry == "threadready" or (isinstance(entry, dict) and "threadready" in entry) for entry in plugins or ()
    ):
        entry = "threadready: {}" if isinstance(plugins, dict) else "threadready"
        addition = f"`{entry}` to the plugins at {file.place('plugins')}"
        if not file.node("plugins"):
            addition = f"the line `plugins: [search, threadready]` to {file.name}"
        steps.append(f"To show the proposals on your site, add {addition}.")
    if (theme.get("name") if isinstance(theme, dict) else theme) != "material" and not file.node("INHERIT"):
        steps.append(f"The review pages are styled for Material: set `theme: material` at {file.place('theme')}.")
    return steps


def _make_targets(plan: Plan) -> None:
    name = plan.first_of("GNUmakefile", "Makefile", "makefile")
    if name is None:
        plan.add("Makefile", _makefile(""))
    elif not re.search(rb"(?i)threadready", plan.read(name)):
        # The project's own `check` or `site` may come from a file that it includes, so ours never share a name.
        plan.add(_INCLUDED, _makefile("proposal-"))
        plan.steps.append(f"For `make proposal-check` and the rest, end {name} with the line `include {_INCLUDED}`.")


def _makefile(prefix: str) -> str:
    head = f"# For one proposal only: make {prefix}check ID=name\nTHREADREADY ?= threadready\nMKDOCS ?= mkdocs\n\n"
    rules = "".join(f"\n{prefix}{target}:\n\t{recipe}\n" for target, recipe in _TARGETS.items())
    return f"{head}.PHONY: {' '.join(prefix + target for target in _TARGETS)}\n{rules}"
