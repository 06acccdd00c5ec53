"""What the small model is asked in a goal: to read it, to judge it, and to be a hook."""
