"""The commands and their options. Each names its function, which is imported only to run."""
