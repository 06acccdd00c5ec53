"""The Claude Code hook, which reports the findings that a coding agent introduces."""
