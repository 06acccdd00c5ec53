"""The goal loop, which fixes and verifies until a condition holds or a limit is reached."""
