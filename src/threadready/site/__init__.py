"""The review site. Only `plugin` knows an engine."""
