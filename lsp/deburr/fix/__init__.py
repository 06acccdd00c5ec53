"""Proposals, gates, checks and the journal."""
