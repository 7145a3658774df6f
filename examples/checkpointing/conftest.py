import pytest
from checkpointing import FileStore, Log, MemoryStore, SqliteStore


@pytest.fixture
def log(tmp_path):
    return Log(tmp_path / "log")


@pytest.fixture(params=["memory", "file", "sqlite"])
def open_store(request, tmp_path):
    """Opens the same store again on each call, as a restarted worker would."""
    memory = MemoryStore()
    return {
        "memory": lambda: memory,
        "file": lambda: FileStore(tmp_path / "checkpoint"),
        "sqlite": lambda: SqliteStore(tmp_path / "checkpoint"),
    }[request.param]
