"""Services that start each kind of game, and the pool of pregenerated deals."""
