"""Compares what changed code does before and after, by interpreting it. Start at `compare.py`."""
