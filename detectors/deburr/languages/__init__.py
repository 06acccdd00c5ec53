"""What differs by language, behind the hooks of one registry."""
