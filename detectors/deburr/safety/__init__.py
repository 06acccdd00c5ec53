"""Decides whether a fix is safe, from its own search and without the graph's reachability."""
