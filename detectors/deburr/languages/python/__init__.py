"""Python: its facts, its imports, its conventions and its edits."""
