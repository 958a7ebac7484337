"""The domain model, as immutable values with no I/O."""
