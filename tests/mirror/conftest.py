import pytest
from support import need_program


@pytest.fixture(autouse=True)
def pandoc():
    need_program("pandoc")
