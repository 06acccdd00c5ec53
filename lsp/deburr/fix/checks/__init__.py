"""Runs the project's own checks, such as its tests, and compares the results with a baseline."""
