"""The way back from a reviewed mirror: comments onto lines, and tracked changes into a patch."""
