design: docs/proposals/event-driven-checkpoints.md
implementation:
  repo: .
  root: examples/checkpointing
evidence:
  tests: evidence/checkpointing/tests.xml

checks:
  no-exit-handler: {kind: count, pattern: '\batexit\b', in: "checkpointing/*.py", max: 0}

boxes:
  review:
    title: No objection still blocks
    needs:
      - {kind: register}
  double-writes:
    title: The same progress is not saved twice
    needs:
      - kind: tests
        evidence: tests
        tests: [test_closing_twice_saves_once, test_close_after_interval_saves_nothing]
        skips:
          - test: test_killed_process[memory]
            reason: The memory store's checkpoint dies with the process.
