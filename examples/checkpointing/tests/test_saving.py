"""When a worker writes to its store."""

import pytest
from checkpointing import Checkpoint, Event, MemoryStore, Worker


class RecordingStore(MemoryStore):
    def __init__(self):
        super().__init__()
        self.saved = []
        self.full = False

    def save(self, record):
        if self.full:
            raise OSError("no space left")
        super().save(record)
        self.saved.append(Checkpoint.decode(record).totals)


@pytest.fixture
def store():
    return RecordingStore()


def test_closing_twice_saves_once(log, store):
    log.append([Event("a", 1)])
    worker = Worker(log, store)
    worker.catch_up()
    worker.close()
    worker.close()
    assert store.saved == [{"a": 1}]


def test_close_after_interval_saves_nothing(log, store):
    log.append([Event("a", 1), Event("a", 2)])
    worker = Worker(log, store, interval=2)
    worker.catch_up()
    worker.close()
    assert store.saved == [{"a": 3}]


def test_failed_save_is_retried_before_more_work(log, store):
    log.append([Event("a", 1), Event("a", 2), Event("a", 4)])
    worker = Worker(log, store, interval=2)
    store.full = True
    with pytest.raises(OSError, match="no space"):
        worker.catch_up()
    store.full = False
    assert worker.catch_up() == 1
    assert store.saved == [{"a": 3}]
    assert worker.totals == {"a": 7}


def test_interval_is_positive(log, store):
    with pytest.raises(ValueError, match="1 or more"):
        Worker(log, store, interval=0)
