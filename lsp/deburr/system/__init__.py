"""Files, records, locks, processes and git: all that deburr asks of the operating system."""
