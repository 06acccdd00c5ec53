"""Go: its facts, its packages and modules, and its mechanical fixers."""
