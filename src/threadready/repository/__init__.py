"""Git, read as objects: no checkout, hook or import. GitPython loads only when a repository is opened."""
