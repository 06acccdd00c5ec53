"""Writes files so that every write can be rolled back or undone, even after a crash."""
