"""Test reports, benchmark results and data files, read into plain models. `formats.read_artifact` is the way in."""
