"""Source text, parsing, and the per-file facts record."""
