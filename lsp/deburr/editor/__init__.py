"""The findings and fixes of open buffers. It knows no LSP."""
