"""Reads the faults that one file shows by itself, in any language that has a `Surface` table."""
