objections:
  - id: O1
    question: What does the safety net catch when the process is terminated from outside?
    raised_by: Reviewer A
    blocking: true
    sections: ["2.2"]
    answer: |
      Nothing. `SIGKILL` cannot be handled, and Python runs no `atexit` handler for a `SIGTERM` that the program leaves
      unhandled. The net covers an owner's forgetfulness, and misses an eviction or an out-of-memory kill.
    resolution:
      status: accepted
      summary: The exit handler is dropped. A worker saves after a fixed number of events, however busy it is.

  - id: O2
    question: Does the flag prevent a double write when the two requests do not overlap?
    raised_by: Reviewer A
    blocking: true
    sections: ["2.3"]
    answer: |
      No, and they never do overlap, because the worker has one thread. The first write clears the flag before the
      second asks. The question to ask is whether anything has been applied since the last save.
    resolution:
      status: accepted
      summary: The flag gives way to a count of unsaved events.

  - id: O3
    question: Can termination be announced twice, and which test would notice?
    raised_by: Reviewer A
    blocking: true
    sections: ["2.1", "3"]
    answer: |
      It can: an owner may close the worker in an error handler and again in its own clean-up. The tests of §3 announce
      each event once, so none would notice.
    resolution:
      status: accepted
      summary: A second `close()` writes nothing.
      tests: [test_closing_twice_saves_once]

  - id: O4
    question: Where is the test that stops a worker, starts another, and compares the totals?
    raised_by: Reviewer A
    sections: ["3"]
    answer: |
      There was none. A write to a memory store shows that the listener was called, and nothing about recovery. Such a
      test would have exposed O1 before the review did.
    resolution:
      status: superseded
      summary: It is a deliverable of `durable-recovery`, for each durable store.
