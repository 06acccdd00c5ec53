"""The user's linters: running them, reading their SARIF, and making findings of it."""
