"""`--commit` and `--worktree`. No other code writes to a git repository."""
