"""Formats a running game's scoring status, for its heading and its confirmation prompts."""

from domain.game_record import GameRecord
from domain.points import MIN_WIN_POINTS, SCORED_GAMES_PER_DAY
from domain.scoring_status import NoPointsReason
from engine.grades import RATED
from locales import N_, _, ngettext
from renderer.text.names import get_grade_name
from services.game_cache import CachedGame, ConfirmationPrompt

from ..ui.formatting import format_player_name, format_points, join_fields
from .explanations import format_explanation

_NO_POINTS_LABELS = {
    NoPointsReason.PRACTICE: N_("Practice"),
    NoPointsReason.CHALLENGE: N_("No points"),
    NoPointsReason.DIRECT_MESSAGE: N_("No points outside a server"),
    NoPointsReason.UNLISTED: N_("Off the leaderboards"),
    NoPointsReason.UNPROVEN_DEAL: N_("No points (any deal)"),
    NoPointsReason.DAILY_LIMIT: N_("No points after {games} games a day"),
}


def format_running_heading(cached_game: CachedGame, *, ephemeral: bool) -> str:
    """Return the coach's explanation for `cached_game`, or else its owner and scoring status.

    `ephemeral` is the visibility of the board's message.
    """
    record, status = cached_game.record, cached_game.scoring_status
    rated_label = get_grade_name(RATED) if status.is_rated else ""
    if rated_label and cached_game.input_state.prompt in (ConfirmationPrompt.HINT, ConfirmationPrompt.UNDO):
        return "**" + _("With help, it is rated as a loss.") + "**"
    if reason := format_explanation(record.game):
        return join_fields(rated_label, f"**{reason}**")
    points = ngettext("up to {n} point", "up to {n} points", status.max_points)
    if status.no_points_reason:
        points = _("No points") if rated_label else format_no_points_reason(status.no_points_reason)
    if record.mode.is_single_attempt:
        mode_label = _("Daily, one try") if record.mode.is_daily else _("Challenge, one try")
        return join_fields(mode_label, points if record.mode.scored_games_per_day else "")
    # The labels of the other reasons fill the line.
    is_grade_shown = status.no_points_reason in (None, NoPointsReason.PRACTICE)
    return join_fields(
        format_owner_mention(cached_game, ephemeral=ephemeral),
        rated_label or (format_game_grade(record) if is_grade_shown else ""),
        points,
    )


def format_no_points_reason(reason: NoPointsReason) -> str:
    return _(_NO_POINTS_LABELS[reason], games=SCORED_GAMES_PER_DAY)


def format_owner_mention(cached_game: CachedGame, *, ephemeral: bool) -> str:
    return "" if ephemeral else format_player_name(cached_game.record.player_id, cached_game.player_name)


def format_game_grade(record: GameRecord) -> str:
    return get_grade_name(record.grade) if record.grade else ""


def format_confirmation_prompt(cached_game: CachedGame, prompt: ConfirmationPrompt) -> str:
    status = cached_game.scoring_status
    if prompt is ConfirmationPrompt.GIVE_UP:
        if status.is_rated:
            return _("**Give up?** It is rated as a loss.")
        if status.no_points_reason is NoPointsReason.PRACTICE:
            return _("**Give up this game?**")
        return (
            _("**Give up?** A loss pays no points.")
            if status.max_points
            else _("**Give up?** It counts as a loss.")
        )
    placeholders = {"helped": format_points(MIN_WIN_POINTS), "clean": status.max_points}
    match prompt, status.max_points > MIN_WIN_POINTS:
        case ConfirmationPrompt.HINT, True:
            return _("**Hint?** A win is {helped}, not {clean}.", **placeholders)
        case ConfirmationPrompt.HINT, False:
            return _("**Hint?** It costs the clean win.")
        case ConfirmationPrompt.UNDO, True:
            return _("**Undo?** A win is {helped}, not {clean}.", **placeholders)
    return _("**Undo?** It costs the clean win.")
