"""One module for each language. None is imported before a file of its language is met."""
