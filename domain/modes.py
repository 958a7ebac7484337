"""Game modes. Each is a value whose fields select its rules."""

from dataclasses import dataclass
from datetime import datetime

from .points import SCORED_GAMES_PER_DAY


@dataclass(frozen=True)
class GameMode:
    id: str
    counts_in_stats: bool = False  # in statistics and on the leaderboards
    scored_games_per_day: int = 0  # the number of games per day and guild that earn points
    is_competitive: bool = True  # its deal can't be practised while it runs, and help is penalized
    is_single_attempt: bool = False  # one ephemeral attempt at a contest's deal, before the contest closes
    is_daily: bool = False  # counts in every guild where the player plays, and extends a streak
    is_challenge: bool = False  # closes when every entrant has finished; reviews are blocked until then
    is_puzzle: bool = False  # ends at the first losing move, and is tracked separately from games

    def is_secret(self, closes_at: datetime | None, now: datetime) -> bool:
        """Return whether the deal must stay hidden at `now`, because its contest is open until `closes_at`.

        This applies only to single-attempt modes, even if the player's own game has ended.
        """
        return self.is_single_attempt and closes_at is not None and now < closes_at


RANKED_MODE = GameMode("ranked", counts_in_stats=True, scored_games_per_day=SCORED_GAMES_PER_DAY)
PRACTICE_MODE = GameMode("practice", is_competitive=False)
DAILY_MODE = GameMode(
    "daily", counts_in_stats=True, scored_games_per_day=1, is_single_attempt=True, is_daily=True
)
CHALLENGE_MODE = GameMode("challenge", is_single_attempt=True, is_challenge=True)
PUZZLE_MODE = GameMode("puzzle", is_competitive=False, is_puzzle=True)

MODES_BY_ID = {
    mode.id: mode for mode in (RANKED_MODE, PRACTICE_MODE, DAILY_MODE, CHALLENGE_MODE, PUZZLE_MODE)
}
