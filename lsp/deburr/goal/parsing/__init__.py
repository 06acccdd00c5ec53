"""A condition in plain words, made into terms that code can hold a run to."""
