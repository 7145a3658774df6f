"""Drafts for a mailing list, and the reading of its archive. Nothing here sends mail."""
