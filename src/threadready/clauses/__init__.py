"""A constitution's clauses as facts, and how far a section of a document restates them."""
