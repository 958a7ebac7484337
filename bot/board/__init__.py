"""Construction and updating of a game's board message."""
