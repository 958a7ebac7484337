"""Processing of taps on a running game."""
