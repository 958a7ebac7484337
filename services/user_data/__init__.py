"""Export and deletion of a player's data."""
