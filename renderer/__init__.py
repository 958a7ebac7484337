"""Rendering of games as images and as text."""
