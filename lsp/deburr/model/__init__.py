"""The Anthropic client, its faults, and the prompts."""
