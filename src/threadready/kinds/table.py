"""Every kind that a checklist may name."""

import importlib
from functools import reduce
from operator import or_

AnyKind = None
_found = []
for _name in "restates lists value count figures release file tests benchmark register signoff".split():
    try:
        _found.append(getattr(importlib.import_module(f"threadready.kinds.{_name}"), _name.title()))
    except (ModuleNotFoundError, AttributeError):
        pass
AnyKind = reduce(or_, _found)
