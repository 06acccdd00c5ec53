"""Honest fixes of findings in real releases, by subject."""
