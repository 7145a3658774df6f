design: design.md
published: https://example.org/team/proposals
implementation: {repo: ../implementation, ref: main}
announce: {to: dev@example.org}
evidence: {tests: tests.xml, times: times.json}
checks:
  rules: {kind: restates, section: "1", source: "RULES.md#Rules"}
  modules: {kind: lists, section: "2", entries: "src/*"}
  version: {kind: value, stated: 'version (\S+)', pattern: 'VERSION = "(.*)"', in: src/store.py}
  no-sleep: {kind: count, pattern: sleep, in: src, max: 0}
  figures: {kind: figures, sources: [RULES.md]}
  shape: {kind: sections, require: [Rules]}
boxes:
  done:
    title: All is done
    needs:
      - {kind: release, version: 1.10}
      - {kind: file, path: RULES.md, with: [record], without: [pending]}
      - {kind: tests, evidence: tests, tests: [test_order], release: 1.10}
      - {kind: benchmark, evidence: times, environment: ci, budgets: {recover_ms: < 60 ms}}
      - {kind: register, topics: [shape], comments: resolved}
      - {kind: signoff}
