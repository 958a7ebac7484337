"""Exceptions that reject a request. The router reports each to the player in an ephemeral message."""

from domain.game_record import GameRecord


class UserError(Exception):
    """The request is invalid. The exception's message is translated text for the player."""


class NotOwnerError(Exception):
    """The game in `record` belongs to another player."""

    def __init__(self, record: GameRecord) -> None:
        self.record = record


class StaleBoardError(Exception):
    """The game in `record` has moved to a newer message than the tapped one."""

    def __init__(self, record: GameRecord) -> None:
        self.record = record
