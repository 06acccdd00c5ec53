"""`deburr review`: the model reads the code, and its notes become findings."""
