"""Puzzles: short endgames with perfect information."""
