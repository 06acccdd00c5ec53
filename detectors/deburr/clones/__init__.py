"""What is repeated across the workspace: copies of code, versions of a name, stray files."""
