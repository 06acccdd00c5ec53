"""Makes and verifies fixes: the driver, proposals, gates, checks and the journal."""
