"""Rust: items and `use` trees, the `mod` tree of each Cargo target, and deletion."""
