"""The Anthropic client, its errors and the prompts."""
