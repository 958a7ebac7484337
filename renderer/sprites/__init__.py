"""Procedurally drawn sprites, each rendered once and cached."""
