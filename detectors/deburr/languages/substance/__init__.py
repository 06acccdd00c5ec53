"""What a piece of code says and does, read from the tree of any grammar."""
