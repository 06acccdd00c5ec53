"""Imports and references across files, and what the entry points reach."""
