# Any file may be one that a proposal links to, so the first hook runs on every commit.
- id: threadready
  name: threadready
  description: Check that each proposal of the workspace is consistent.
  entry: threadready check
  language: python
  pass_filenames: false
  always_run: true
- id: threadready-markdown
  name: threadready (Markdown)
  description: Check the links, anchors and references of changed Markdown files. Needs no workspace.
  entry: threadready check
  language: python
  files: (?i)\.(md|markdown)$
  require_serial: true
