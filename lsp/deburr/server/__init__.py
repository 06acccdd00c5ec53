"""The language server: it converts, schedules and publishes."""
