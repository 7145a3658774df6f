"""Every kind that a checklist may name."""

from threadready.kinds.benchmark import Benchmark
from threadready.kinds.count import Count
from threadready.kinds.figures import Figures
from threadready.kinds.file import File
from threadready.kinds.lists import Lists
from threadready.kinds.register import Register
from threadready.kinds.release import Release
from threadready.kinds.restates import Restates
from threadready.kinds.sections import Sections
from threadready.kinds.signoff import Signoff
from threadready.kinds.tests import Tests
from threadready.kinds.value import Value

AnyKind = (
    Restates | Lists | Value | Count | Figures | Release | File | Tests | Benchmark | Register | Signoff | Sections
)
