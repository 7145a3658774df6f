"""A checklist as it is first written: short enough to read, and laid out to be edited."""

from dataclasses import dataclass, field
from typing import Any

import yaml

from threadready.load.yamlfile import dump

Settings = dict[str, Any]
SIGNOFF: Settings = {"kind": "signoff"}
FINAL_READ: Settings = {"title": "A final read", "needs": [SIGNOFF]}


@dataclass
class Draft:
    design: str
    companions: list[str] = field(default_factory=list)
    repo: str = "."
    checks: dict[str, Settings] = field(default_factory=dict)
    boxes: dict[str, Settings] = field(default_factory=dict)

    def text(self) -> str:
        head: Settings = {"design": self.design, "companions": self.companions}
        head |= {"implementation": {"repo": self.repo}} if self.repo != "." else {}
        lines = [dump({key: value for key, value in head.items() if value}).rstrip()]
        if self.checks:
            lines += ["", "# These must hold at all times.", "checks:"]
            lines += [f"  {inline(name)}: {inline(check)}" for name, check in self.checks.items()]
        if self.boxes:
            lines += ["", "# These may be pending. Every one must pass before the mail goes.", "boxes:"]
        for name, box in self.boxes.items():
            lines += [f"  {inline(name)}:", f"    title: {inline(box['title'])}", "    needs:"]
            lines += [f"      - {inline(need)}" for need in box["needs"]]
        return "\n".join(lines) + "\n"


def inline(value: Any) -> str:
    """As YAML on one line."""
    return yaml.safe_dump([value], default_flow_style=True, sort_keys=False, allow_unicode=True, width=1 << 30).strip()[
        1:-1
    ]
