"""The detectors that compare files, or read the repository as a whole."""
