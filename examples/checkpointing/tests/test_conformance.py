"""Every scenario runs against every store."""

import multiprocessing
import os
import signal
from collections import Counter

import pytest
from checkpointing import Event, MemoryStore, Worker

INTERVAL = 10
EVENTS = [Event(f"key-{number % 7}", number) for number in range(1, 26)]


def assert_recovers(log, store, *, replaying, events=EVENTS):
    expected = Counter()
    for key, amount in events:
        expected[key] += amount
    worker = Worker(log, store, INTERVAL)
    assert worker.catch_up() == replaying
    assert worker.totals == dict(expected)


def test_cold_start(log, open_store):
    log.append(EVENTS)
    assert_recovers(log, open_store(), replaying=25)


def test_clean_restart(log, open_store):
    log.append(EVENTS)
    worker = Worker(log, open_store(), INTERVAL)
    worker.catch_up()
    worker.close()
    assert_recovers(log, open_store(), replaying=0)


def test_tail_replay(log, open_store):
    log.append(EVENTS)
    Worker(log, open_store(), INTERVAL).catch_up()
    assert_recovers(log, open_store(), replaying=5)


def test_torn_append(log, open_store, tmp_path):
    log.append(EVENTS)
    with (tmp_path / "log").open("ab") as file:
        file.write(b'["key-0", 9')
    assert_recovers(log, open_store(), replaying=25)
    log.append([Event("late", 1)])
    assert_recovers(log, open_store(), replaying=6, events=[*EVENTS, Event("late", 1)])


def test_damaged_checkpoint(log, open_store):
    log.append(EVENTS)
    store = open_store()
    Worker(log, store, INTERVAL).catch_up()
    store.save(store.load().replace(b"key-1", b"key-9"))
    assert_recovers(log, open_store(), replaying=25)


def test_killed_process(log, open_store):
    if isinstance(open_store(), MemoryStore):
        pytest.skip("Its checkpoint dies with the process.")
    log.append(EVENTS)

    def work_until_killed():
        Worker(log, open_store(), INTERVAL).catch_up()
        os.kill(os.getpid(), signal.SIGKILL)

    process = multiprocessing.get_context("fork").Process(target=work_until_killed)
    process.start()
    process.join()
    assert process.exitcode == -signal.SIGKILL
    assert_recovers(log, open_store(), replaying=5)
