"""Decides from positive evidence, and without the graph's verdicts, whether a fix is safe."""
