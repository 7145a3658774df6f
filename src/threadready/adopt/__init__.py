"""Starting a workspace or a proposal, and adopting documents that exist. Nothing here changes a file that is there."""
