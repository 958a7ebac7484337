"""Hints, loss detection, and explanations of losing moves."""
