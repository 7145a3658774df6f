"""One model of a Markdown document, with positions as byte offsets into its file."""
