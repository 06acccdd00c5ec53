"""Findings and fixes for open buffers. This package knows nothing of LSP."""
