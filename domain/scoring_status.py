"""A game's scoring status: the single source for its headings, prompts and awarded points."""

from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from .game_record import GameRecord, GameResult
from .points import MIN_WIN_POINTS, calculate_win_points


class NoPointsReason(Enum):
    """The reason that a game earns no points."""

    PRACTICE = auto()
    CHALLENGE = auto()
    DIRECT_MESSAGE = auto()
    UNLISTED = auto()
    UNPROVEN_DEAL = auto()
    DAILY_LIMIT = auto()


class ScoringStatus(NamedTuple):
    max_points: int  # the maximum that a win can still earn
    no_points_reason: NoPointsReason | None
    is_rated: bool  # a clean win raises the player's rating, and anything else lowers it
    is_clean_win_eligible: bool  # help would forfeit a clean win that counts for points, rating or rank


def get_scoring_status(record: GameRecord, *, is_listed: bool = True) -> ScoringStatus:
    """Return the status of `record`. `is_listed` is whether its player is on its guild's leaderboards."""
    game, no_points_reason, max_points = record.game, _get_no_points_reason(record, is_listed), 0
    if not no_points_reason and record.grade and record.par:
        # A game that is known to be lost can only be won with help.
        max_points = (
            MIN_WIN_POINTS if game.is_known_lost else calculate_win_points(game, record.grade, record.par)
        )
    is_ranked_on_deal = record.origin_id is not None and not record.opening_actions
    can_win_cleanly = not (game.helped or game.is_known_lost)
    is_clean_win_eligible = can_win_cleanly and (record.mode.is_competitive or is_ranked_on_deal)
    return ScoringStatus(max_points, no_points_reason, record.rating_kind is not None, is_clean_win_eligible)


def assign_points_eligibility(record: GameRecord, scored_game_count: int) -> GameRecord:
    """Return the new `record` with `earns_points` set.

    `scored_game_count` is the number of scored games already started that day, which has a daily limit.
    """
    record = replace(record, earns_points=scored_game_count < record.mode.scored_games_per_day)
    return replace(record, earns_points=not get_scoring_status(record).no_points_reason)


def finalize_result(record: GameRecord) -> GameRecord:
    """Return `record` with its `result` set. A win earns the `max_points` of the record's scoring status."""
    if record.best_solution:
        record = record.apply_solution(record.best_solution)
    result = GameResult.from_game(record.game)
    points = get_scoring_status(record).max_points if result.won else 0
    return replace(record, result=result._replace(points=points))


def _get_no_points_reason(record: GameRecord, is_listed: bool) -> NoPointsReason | None:
    mode = record.mode
    if not mode.scored_games_per_day:
        return NoPointsReason.CHALLENGE if mode.is_competitive else NoPointsReason.PRACTICE
    if record.is_direct_message and not mode.is_daily:
        return NoPointsReason.DIRECT_MESSAGE
    if not is_listed:
        return NoPointsReason.UNLISTED
    if not record.is_proven_winnable:
        return NoPointsReason.UNPROVEN_DEAL
    return None if record.earns_points else NoPointsReason.DAILY_LIMIT
