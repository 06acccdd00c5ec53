"""The language server. It is the only package that knows LSP."""
