"""Goals that a clock starts."""
