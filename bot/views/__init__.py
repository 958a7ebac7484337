"""Message builders. A view builds a payload from values, with no I/O."""
