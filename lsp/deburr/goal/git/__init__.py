"""Commits and worktrees. Nothing else runs git, and these only when the user asks."""
