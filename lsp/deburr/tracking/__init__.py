"""Scans, decisions and plans that are stored in the ledger, and comparisons with a git ref."""
