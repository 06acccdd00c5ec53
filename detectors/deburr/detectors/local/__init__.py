"""The detectors that read one file's syntax, in any language that has a table for them."""
