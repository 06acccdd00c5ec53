"""One file per detector, and their registry."""
