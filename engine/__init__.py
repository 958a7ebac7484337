"""Game rules and the solver. This package does no I/O and imports neither Discord nor Pillow."""
