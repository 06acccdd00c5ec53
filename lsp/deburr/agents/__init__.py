"""Watches the work of a coding agent, through its hooks."""
