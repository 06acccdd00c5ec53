"""Conditions, bounds and the loop."""
