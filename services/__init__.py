"""Use cases, such as starting, playing, finishing and reviewing a game. Independent of Discord."""
