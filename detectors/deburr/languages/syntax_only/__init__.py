"""Languages with no graph. Each is a table, which the code here reads."""
