"""Check a design proposal against its implementation, and gate its announcement."""
