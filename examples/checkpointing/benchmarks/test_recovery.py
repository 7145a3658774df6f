"""What checkpoints save at start-up, and what they cost while running."""

import pytest
from checkpointing import Checkpoint, Event, MemoryStore, Worker
from checkpointing.worker import DEFAULT_INTERVAL

ROUNDS = 30
# One event short of another checkpoint: the worst moment to die.
TAIL = DEFAULT_INTERVAL - 1
EVENTS = [Event(f"key-{number % 100}", number) for number in range(10 * DEFAULT_INTERVAL + TAIL)]


@pytest.fixture(autouse=True)
def history(log):
    log.append(EVENTS)


def measure(benchmark, work):
    return benchmark.pedantic(work, rounds=ROUNDS, warmup_rounds=2)


def test_full_replay(benchmark, log):
    never = len(EVENTS) + 1
    assert measure(benchmark, lambda: Worker(log, MemoryStore(), never).catch_up()) == len(EVENTS)


def test_recover(benchmark, log, open_store):
    Worker(log, open_store()).catch_up()
    assert measure(benchmark, lambda: Worker(log, open_store()).catch_up()) == TAIL


def test_save(benchmark, open_store):
    store, checkpoint = open_store(), Checkpoint(1, dict(EVENTS))
    measure(benchmark, lambda: store.save(checkpoint.encode()))
    assert Checkpoint.decode(store.load()) == checkpoint
