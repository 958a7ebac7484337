"""Builds the buttons of a finished game."""

from collections.abc import Iterator
from datetime import datetime

from discord import ButtonStyle

from domain.rating import RatingKind
from locales import _
from services.game_cache import CachedGame

from ..ui import custom_ids
from ..ui.components import Component, build_button, build_rows
from ..ui.duels import build_duel_result_button, build_rematch_button

FINISHED_BUTTONS_PER_ROW = 2


def build_finished_controls(cached_game: CachedGame, now: datetime, *, ephemeral: bool) -> list[Component]:
    return build_rows(_iter_finished_buttons(cached_game, now, ephemeral), FINISHED_BUTTONS_PER_ROW)


def build_next_game_button(cached_game: CachedGame, now: datetime) -> Component:
    """Build the button that suggests the next game after `cached_game`.

    The button starts today's daily if the player has not played it. Otherwise it starts a puzzle if
    `cached_game` is a rated game, and a rated game in any other case.
    """
    if cached_game.last_daily_date != now.date():
        return build_button(_("Today's daily"), custom_ids.PlayDailyButton(), ButtonStyle.primary)
    if cached_game.record.rating_kind is RatingKind.GAMES:
        return build_button(_("Puzzle"), custom_ids.NextPuzzleButton(), ButtonStyle.primary)
    return build_button(
        _("Rated game"), custom_ids.NewGameButton(cached_game.record.id, is_rated=True), ButtonStyle.primary
    )


def _iter_finished_buttons(cached_game: CachedGame, now: datetime, ephemeral: bool) -> Iterator[Component]:
    """Yield the buttons for the finished `cached_game` at `now`, most frequently used first."""
    record = cached_game.record
    game_id, mode, is_secret = record.id, record.mode, record.is_secret(now)
    if mode.is_challenge:  # Nothing updates a board that waits for the other players.
        build_challenge_button = build_duel_result_button if is_secret else build_rematch_button
        yield build_challenge_button(record.contest_id)
    elif mode.is_daily:
        yield build_button(_("Share result"), custom_ids.ShareResultButton(game_id), ButtonStyle.success)
    else:
        yield build_button(_("New game"), custom_ids.NewGameButton(game_id), ButtonStyle.success)
    yield build_next_game_button(cached_game, now)
    if not (mode.is_challenge and is_secret):
        yield build_button(_("Review"), custom_ids.ReviewGameButton(game_id))
    if is_secret:
        return
    has_opponents = record.origin_id and not (record.opening_actions or record.is_direct_message)
    if mode.is_challenge or (has_opponents and not mode.counts_in_stats):
        yield build_button(_("Who did best"), custom_ids.DealStandingsButton(game_id))
    if len(record.game.taps) > 1 and (mode.is_single_attempt or not has_opponents):
        yield build_button(_("Share replay"), custom_ids.ShareReplayButton(game_id))
    if not mode.is_challenge:  # A challenge's result message has this button.
        label = _("Try again") if ephemeral else _("Play the same deal")
        yield build_button(label, custom_ids.PracticeDealButton(game_id))
