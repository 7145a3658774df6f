"""One model of a Markdown document, with positions as byte offsets into its file."""


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))
