site_name: threadready
theme:
  name: material
  font: false
  features: [navigation.tabs, content.code.copy]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: white
      toggle: {icon: material/weather-night, name: Switch to dark}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: black
      toggle: {icon: material/weather-sunny, name: Switch to light}
plugins: [search, threadready]
extra_css: [manual/theme.css]
extra_javascript: [manual/theme.js]
markdown_extensions:
  - tables
  - pymdownx.superfences
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
nav:
  - Proposals: index.md
  - Manual:
      - manual/index.md
      - manual/tutorial.md
      - manual/concepts.md
      - manual/adopting.md
      - manual/checklist.md
      - manual/restates.md
      - manual/evidence.md
      - manual/site.md
      - manual/mirror.md
      - manual/mail.md
      - manual/commands.md
      - manual/ci.md
      - manual/limits.md
      - manual/architecture.md
      - manual/figures.md
