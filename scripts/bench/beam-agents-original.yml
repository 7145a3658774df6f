# For the unedited docs/design/apache-beam-ml-agents.md of ardada2468/beam-agents at 68ac9c4.
design: docs/design/apache-beam-ml-agents.md
companions: [docs/design/apache-beam-ml-agents-thread-plan.md]
implementation:
  repo: .
  ref: HEAD
checks:
  invariants: {kind: restates, section: "6", source: "openspec/project.md#Correctness invariants"}
  state: {kind: lists, section: "8.1", pattern: '(\w+) = \w+StateSpec\(', in: src/beam_agents/core/dofn.py}
  timers: {kind: lists, section: "8.2", pattern: '(\w+) = TimerSpec\(', in: src/beam_agents/core/dofn.py}
  scenarios: {kind: lists, section: "9", pattern: 'ScenarioSpec\(\s+name="(\w+)"', in: tests/conformance/_spec.py}
  modules: {kind: lists, section: "11", entries: "src/beam_agents/*", except: [__init__.py, py.typed]}
  version: {kind: value, stated: 'Describes:.*?(\d+\.\d+\S*)', source: "pyproject.toml#project.version"}
  no-vendor-sdk: {kind: count, pattern: '^(import|from) (openai|anthropic)\b', in: "src/**/*.py", max: 0}
  figures: {kind: figures, sources: [openspec/project.md]}
boxes:
  benchmark-report:
    title: Benchmark report against Flink Agents
    needs:
      - {kind: release, version: 0.3.0}
      - {kind: file, path: docs/benchmarks/0.3.0-vs-flink-agents.md, without: ["pending (CI hardware)"]}
