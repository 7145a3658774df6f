design: docs/proposals/beam-agents.md
companions: [docs/proposals/beam-agents-thread-plan.md]
implementation:
  repo: https://github.com/ardada2468/beam-agents
  ref: main
announce:
  to: dev@beam.apache.org
  template: checklist/beam-agents.mail.j2
evidence:
  conformance: evidence/beam-agents/conformance/*.xml
  overhead: evidence/beam-agents/bench_overhead_tiers.json

checks:
  version: {kind: value, stated: 'Describes:.*?(\d+\.\d+\S*)', source: "pyproject.toml#project.version"}
  outputs:
    kind: lists
    section: "5.2"
    pattern: '^    (\w+): beam\.pvalue\.PCollection\b'
    in: src/beam_agents/core/transform.py
  invariants: {kind: restates, section: "6", source: "openspec/project.md#Correctness invariants"}
  state: {kind: lists, section: "8.1", pattern: '(\w+) = \w+StateSpec\(', in: src/beam_agents/core/dofn.py}
  timers: {kind: lists, section: "8.2", pattern: '(\w+) = TimerSpec\(', in: src/beam_agents/core/dofn.py}
  memory-cap:
    kind: value
    stated: 'hard cap of (\d+ \w+)'
    pattern: 'Working-memory hard cap (\d+ \w+)'
    in: openspec/project.md
  schema-version:
    kind: value
    stated: 'schema is at version (\d+)'
    pattern: '^CURRENT_STATE_SCHEMA_VERSION\b.* = (\d+)'
    in: src/beam_agents/core/migration.py
  scenarios: {kind: lists, section: "9", pattern: 'ScenarioSpec\(\s+name="(\w+)"', in: tests/conformance/_spec.py}
  four-adapters: {kind: count, pattern: '^\s+ConformanceAdapter\(', in: tests/conformance/_registry.py, min: 4, max: 4}
  nothing-runs-on-spark: {kind: count, pattern: 'SPARK: Run\(', in: tests/conformance/_spec.py, max: 0}
  beam-version:
    kind: value
    stated: 'Version (\d+\.\d+) or later'
    pattern: '^  "apache-beam\[gcp\]>=([\d.]+)"'
    in: pyproject.toml
  no-vendor-sdk: {kind: count, pattern: '^\s*(import|from) (openai|anthropic)\b', in: "src/**/*.py", max: 0}
  effector-without-beam:
    kind: count
    pattern: '^\s*(import|from) apache_beam\b'
    in: "src/beam_agents/effector/*.py"
    max: 0
  modules:
    kind: lists
    section: "11"
    entries: "src/beam_agents/*"
    except: [__init__.py, py.typed]
    column: Fate
    values: [moves, negotiable, stays]
  figures:
    kind: figures
    sources: [openspec/project.md, docs/effector.md, src/beam_agents/core/dofn.py, src/beam_agents/memory/facade.py]
  objections: {kind: register, topics: [architecture, dependencies, compatibility, maintenance, governance, limits]}

boxes:
  benchmark-report:
    title: Benchmark report against Apache Flink Agents
    needs:
      - &release {kind: release, version: 0.3.0}
      - {kind: file, path: docs/benchmarks/0.3.0-vs-flink-agents.md, without: ["pending (CI hardware)"]}
  conformance-matrix:
    title: A run of the conformance matrix
    needs:
      - *release
      - kind: tests
        evidence: conformance
        release: 0.3.0
        matrix:
          name: ["test_{runner}.test_{scenario}[{adapter}]", "test_{runner}_{scenario}[{adapter}]"]
          axes:
            scenario:
              - single_shot
              - multi_tool_inline
              - suspension_resume
              - approval_timeout_fallback
              - restart_mid_suspension
              - bundle_retry_cache
              - ttl_expiry
            adapter: [reference, langgraph, pydantic_ai, adk]
            runner: [direct, flink, spark]
        skips:
          - cell: {scenario: bundle_retry_cache, adapter: adk}
            reason: ADK makes a fresh model call on every resumption.
          - cell: {scenario: bundle_retry_cache, runner: flink}
            reason: The injected commit failure cannot reach the SDK container.
          - cell: {scenario: ttl_expiry, runner: flink}
            reason: The harness cannot steer the watermark.
          - cell: {runner: spark}
            reason: The portable Spark runner cannot run the test source.
  ci-baseline:
    title: A benchmark baseline seeded from CI hardware
    needs:
      - *release
      - {kind: file, path: benchmark-baseline.toml, with: ["overhead_50ms ="]}
      - kind: benchmark
        evidence: overhead
        environment: ci
        release: 0.3.0
        budgets:
          overhead_50ms: [p50 < 15 ms, p99 < 60 ms]
  design-partners:
    title: Usage by design partners
    needs:
      - *release
      - kind: file
        path: CHANGELOG.md
        with: [Design-partner feedback]
        without: [No design-partner feedback items were received]
  consistency-pass:
    title: A final consistency pass
    needs:
      - *release
      - {kind: signoff, section: ["6", "8", "12"], covers: [invariants, state, timers, version]}
