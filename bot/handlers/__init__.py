"""Interaction handlers. A handler calls services and responds with a view."""
