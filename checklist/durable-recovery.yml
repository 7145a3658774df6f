design: docs/proposals/durable-recovery.md
implementation:
  repo: .
  root: examples/checkpointing
api: [checkpointing]
announce:
  to: dev@example.org
evidence:
  tests: evidence/checkpointing/tests.xml
  benchmark: evidence/checkpointing/benchmark.json

checks:
  version: {kind: value, stated: 'Describes:.*?(\d+\.\d+\S*)', source: "pyproject.toml#project.version"}
  bar:
    kind: restates
    section: "2"
    source: CONSTITUTION.md#Invariants
    backed_by:
      - {clause: The log is the truth, evidence: tests, tests: ["test_cold_start[file]", "test_clean_restart[file]"]}
      - {clause: Replay is bounded, evidence: tests, tests: ["test_tail_replay[file]"]}
      - {clause: Damage is never trusted, evidence: tests, tests: ["test_damaged_checkpoint[file]", "test_torn_append[file]"]}
      - {clause: Shutdown is optional, evidence: tests, tests: ["test_killed_process[file]"]}
  default-interval:
    kind: value
    stated: 'which is (\d+) by default'
    pattern: '^DEFAULT_INTERVAL = (\d+)'
    in: checkpointing/worker.py
  stores:
    kind: lists
    section: "3"
    pattern: '^class (\w+Store)\b'
    in: checkpointing/stores.py
    column: Verdict
    values: [clears, falls short]
  one-place-saves: {kind: count, pattern: '\.save\(', in: "checkpointing/*.py", min: 1, max: 1}
  no-shutdown-hooks: {kind: count, pattern: '\b(atexit|signal|__del__)\b', in: "checkpointing/*.py", max: 0}
  no-memory-fallback:
    kind: count
    pattern: '\bMemoryStore\b'
    in: "checkpointing/*.py"
    except: [checkpointing/stores.py, checkpointing/__init__.py]
    max: 0
  files-are-synced: {kind: count, pattern: '\bos\.fsync\(', in: "checkpointing/*.py", min: 2, max: 2}
  scenarios: {kind: lists, section: "5", pattern: '^def test_(\w+)', in: tests/test_conformance.py}
  figures: {kind: figures, sources: [CONSTITUTION.md]}

boxes:
  checkpointing-configured:
    title: Checkpointing is on by default
    needs:
      - {kind: count, pattern: 'interval: int = DEFAULT_INTERVAL', in: checkpointing/worker.py, min: 1}
      - {kind: tests, evidence: tests, tests: [test_interval_is_positive, test_failed_save_is_retried_before_more_work]}
  durable-backend:
    title: The durable stores pass every scenario
    needs:
      - kind: tests
        evidence: tests
        matrix:
          name: test_{scenario}[{store}]
          axes:
            scenario: [cold_start, clean_restart, tail_replay, torn_append, damaged_checkpoint, killed_process]
            store: [file, sqlite, memory]
        skips:
          - cell: {scenario: killed_process, store: memory}
            reason: The memory store's checkpoint dies with the process.
  offsets-saved:
    title: A worker resumes from its saved offset
    needs:
      - {kind: tests, evidence: tests, tests: ["test_tail_replay[file]", "test_tail_replay[sqlite]"]}
  restart-test:
    title: A killed worker restarts with its totals intact
    needs:
      - {kind: tests, evidence: tests, tests: ["test_killed_process[file]", "test_killed_process[sqlite]"]}
  recovery-time:
    title: Recovery is within its budget
    needs:
      - kind: benchmark
        evidence: benchmark
        samples: 30
        budgets:
          test_recover[file]: [median < 50 ms, median >= 3x test_full_replay]
          test_recover[sqlite]: [median < 50 ms, median >= 3x test_full_replay]
  objections:
    title: The expected objections have answers
    needs:
      - {kind: register, topics: [durability, cost]}
  bar-signed:
    title: The wording of the bar is signed off
    needs:
      - {kind: signoff, section: "2", covers: [bar]}
