"""Duel outcomes."""

from enum import StrEnum, auto


class DuelResult(StrEnum):
    """A duel's outcome from one participant's perspective."""

    WON = auto()
    LOST = auto()
    TIED = auto()


class DuelOutcome(StrEnum):
    HOST = "host"
    RIVAL = "rival"
    TIE = "tie"
    DECLINED = "declined"  # by the opponent
    WITHDRAWN = "withdrawn"  # by the host

    def to_duel_result(self, *, for_host: bool) -> DuelResult | None:
        """Return the host's result if `for_host`, else the opponent's. A cancelled duel has no result."""
        if self in (DuelOutcome.DECLINED, DuelOutcome.WITHDRAWN):
            return None
        if self is DuelOutcome.TIE:
            return DuelResult.TIED
        return DuelResult.WON if for_host == (self is DuelOutcome.HOST) else DuelResult.LOST
