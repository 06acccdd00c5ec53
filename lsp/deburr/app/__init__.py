"""The use cases that the editor and the command line share."""
