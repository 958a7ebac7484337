"""Shared components, custom ids and text formatting."""
