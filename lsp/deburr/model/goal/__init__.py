"""The small model's jobs in a goal: parsing the condition, judging it, and acting as a hook."""
