"""Finds the functions that are copies of each other, from their fingerprints."""
