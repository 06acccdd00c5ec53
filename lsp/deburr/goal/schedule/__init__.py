"""Goals that repeat on a schedule."""
