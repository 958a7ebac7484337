"""Formats the text of a finished board: its owner, result, points and rating change."""

from datetime import datetime

from domain.calendar import DAY
from domain.game_record import GameRecord, GameResult
from domain.points import MAX_POINTS_BY_GRADE, MIN_WIN_POINTS, calculate_win_points, count_moves_over_par
from domain.rating import PLACEMENT_GAME_COUNT
from domain.standings import Standings
from engine.grades import RATED
from locales import _, ngettext
from renderer.text.names import get_grade_name
from services.game_cache import CachedGame

from ..ui.duels import format_duel_result
from ..ui.formatting import format_mode_name, format_points, format_rating_change, join_fields
from .scoring_text import format_game_grade, format_no_points_reason, format_owner_mention


def format_finished_heading(cached_game: CachedGame, *, ephemeral: bool) -> str:
    record = cached_game.record
    if record.mode.is_single_attempt:
        streak = f"🔥 {record.streak}" if record.game.table.is_won and record.streak else ""
        return join_fields(format_mode_name(record), streak or format_game_grade(record))
    if ephemeral:
        return join_fields(format_mode_name(record), format_game_grade(record))
    return join_fields(
        format_owner_mention(cached_game, ephemeral=False),
        get_grade_name(RATED) if cached_game.scoring_status.is_rated else "",
        format_game_grade(record),
    )


def format_result_lines(cached_game: CachedGame, result: GameResult, now: datetime) -> list[str]:
    """Return the lines for `result`: the outcome, optional subtext, the rating, the rank and the streak."""
    outcome = _("Game over")
    if result.won:
        outcome = "🏆 " + (_("Clean win") if result.clean else _("Won with help"))
    if duel_result := cached_game.record.duel_result:
        return [format_duel_result(duel_result), f"-# {outcome}" if result.won else ""]
    points = "" if cached_game.scoring_status.no_points_reason else f"**{format_points(result.points)}**"
    detail = _format_result_detail(cached_game, result, now)
    return [
        join_fields(outcome, points),
        detail and f"-# {detail}",
        *([] if is_rating_hidden(cached_game) else format_rating_lines(cached_game.record)),
        _format_weekly_rank(cached_game.record.weekly_standings),
        _format_next_grade(cached_game),
        "" if result.won else _format_streak_after_loss(cached_game, now),
    ]


def is_rating_hidden(cached_game: CachedGame) -> bool:
    """Return whether the rating must be omitted, because the player is hidden and the board is public."""
    return cached_game.preferences.is_hidden and not cached_game.record.board_ref.is_ephemeral


def format_rating_lines(record: GameRecord) -> list[str]:
    """Return the rating change of `record` and its reason, or no lines if it is unrated."""
    if not (change := record.rating_change):
        return []
    if change.is_placement_complete:
        summary = _("Your rating: {rating}", rating=format_rating_change(change))
        reason = _("This deal is rated {rating}.", rating=str(record.deal_rating))
    else:
        summary = _(
            "Rated game **{number} of {games}**", number=change.game_number, games=PLACEMENT_GAME_COUNT
        )
        reason = _("Your rating shows after game {games}.", games=PLACEMENT_GAME_COUNT)
    if record.game.table.is_won and record.game.helped:
        reason = _("With help, it is rated as a loss.")
    return [summary, f"-# {reason}"]


def _format_streak_after_loss(cached_game: CachedGame, now: datetime) -> str:
    """Format the streak status after the lost daily `cached_game`.

    Return an empty string if the player had no streak, has finished a later daily, or if `now` is more than
    one day after the game's date.
    """
    record = cached_game.record
    previous_streak = record.streak - 1
    if previous_streak < 1 or cached_game.last_daily_date != record.day or now.date() > record.day + DAY:
        return ""
    if cached_game.is_streak_at_stake:
        return "-# " + _("Win the next daily to keep 🔥 {streak}", streak=previous_streak)
    return "-# " + _("Your streak of {streak} has ended.", streak=previous_streak)


def _format_next_grade(cached_game: CachedGame) -> str:
    grade, next_grade = cached_game.record.grade, cached_game.next_grade
    if not (grade and next_grade):
        return ""
    if next_grade.level > grade.level:
        return _("Next deal is harder: **{grade}**", grade=get_grade_name(next_grade))
    if next_grade.level < grade.level:
        return _("Next deal is easier: **{grade}**", grade=get_grade_name(next_grade))
    return _("Next deal: **{grade}**", grade=get_grade_name(next_grade))


def _format_weekly_rank(standings: Standings | None) -> str:
    if not (standings and (player_row := standings.requester_row)):
        return ""
    return _("This week: **#{rank}** of {players}", rank=player_row.rank, players=standings.player_count)


def _format_result_detail(cached_game: CachedGame, result: GameResult, now: datetime) -> str:
    record = cached_game.record
    if result.won and not record.best_solution:
        return _("Working out par…")
    if record.best_solution and record.best_solution.winnable is False:
        return _("Nobody could have won this deal.")
    if record.mode.is_challenge and record.is_secret(now):
        return _("The challenge will show who won.")
    if no_points_reason := cached_game.scoring_status.no_points_reason:
        return format_no_points_reason(no_points_reason)
    return _format_points_breakdown(record, result) if result.clean else ""


def _format_points_breakdown(record: GameRecord, result: GameResult) -> str:
    """Explain how `result.points` was calculated.

    Return an empty string if the current formula gives a different value, as for an older release's game.
    """
    game, grade, par = record.game, record.grade, record.par
    if not (grade and par and calculate_win_points(game, grade, par) == result.points):
        return ""
    max_points, moves_over_par = MAX_POINTS_BY_GRADE[grade], count_moves_over_par(game, par)
    if not moves_over_par:
        return _("The full points, with no move over par.")
    breakdown = ngettext(
        "{full}, less {n} move over par", "{full}, less {n} moves over par", moves_over_par, full=max_points
    )
    if max_points - moves_over_par < MIN_WIN_POINTS:
        breakdown += "\n-# " + _("A win never pays less than {least}.", least=MIN_WIN_POINTS)
    return breakdown
