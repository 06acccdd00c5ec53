"""Links names across files, and works out what the entry points reach. It knows no language."""
