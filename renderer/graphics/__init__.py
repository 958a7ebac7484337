"""Indexed-colour drawing primitives and PNG encoding, independent of the card game."""
