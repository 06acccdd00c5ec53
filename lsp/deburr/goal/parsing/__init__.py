"""Parses a goal's condition from plain words."""
