"""Text formatting shared by several views."""

import re
import unicodedata
from datetime import datetime

import discord

from domain.game_record import GameRecord, GameResult
from domain.rating import PLACEMENT_GAME_COUNT, RatingChange, RatingKind
from engine.deals import Deal
from locales import N_, _, ngettext
from renderer.text.names import get_grade_name, get_variant_name

MAX_NAME_LENGTH = 32  # Discord's limit
CLEAN_WIN_EMOJI, ASSISTED_WIN_EMOJI = "✨", "💡"

_MARKDOWN_PATTERN = re.compile(r"[\\*_~`|<>\[\]()#-]")
_LINK_OR_MENTION_PATTERN = re.compile(r"[@:./]")
_BIDI_CONTROL_CLASSES = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI", "B"}
_MODE_LABELS = {
    "ranked": N_("Game"),
    "practice": N_("Practice"),
    "daily": N_("Daily {day}"),
    "challenge": N_("Challenge"),
    "puzzle": N_("Puzzle"),
}


def escape_display_name(name: str) -> str:
    """Escape markdown, mentions, links and emoji codes in `name`, and isolate its text direction."""
    name = "".join(char for char in name if unicodedata.bidirectional(char) not in _BIDI_CONTROL_CLASSES)
    name = name if len(name) <= MAX_NAME_LENGTH else name[: MAX_NAME_LENGTH - 1] + "…"
    name = _LINK_OR_MENTION_PATTERN.sub("\\g<0>\u200b", _MARKDOWN_PATTERN.sub(r"\\\g<0>", name))
    # Without the isolate, a right-to-left name would reorder the adjacent numbers.
    return f"\u2068{name}\u2069"


def format_player_name(player_id: int, name: str | None) -> str:
    """Return `name` escaped, or a mention of `player_id` if no name is stored.

    A mention that doesn't ping shows as "@unknown-user" to a reader whose client hasn't cached that user.
    """
    return escape_display_name(name) if name else format_mention(player_id)


def format_mention(player_id: int) -> str:
    return f"<@{player_id}>"


def join_fields(*fields: str) -> str:
    return " · ".join(filter(None, fields))


def format_relative_time(timestamp: datetime) -> str:
    """Format `timestamp` as markup that Discord localizes for each reader, such as "in 3 hours"."""
    return discord.utils.format_dt(timestamp, "R")


def format_mode_name(record: GameRecord) -> str:
    if record.rating_kind is RatingKind.GAMES:
        return _("Rated game")
    return _(_MODE_LABELS[record.mode.id], day=record.day)


def format_deal_name(deal: Deal) -> str:
    return join_fields(get_variant_name(deal.variant), get_grade_name(deal.grade) if deal.grade else "")


def format_par(deal: Deal) -> str:
    if not deal.best.winnable:
        return ""
    return _("Par {par}", par=deal.best.par) if deal.best.exact else _("Best known {par}", par=deal.best.par)


def format_move_count(move_count: int) -> str:
    return ngettext("{n} move", "{n} moves", move_count)


def format_points(points: int) -> str:
    return ngettext("{n} point", "{n} points", points)


def format_rating_change(change: RatingChange) -> str:
    """Format the new rating of `change`, and its difference from the previous rating.

    The difference is omitted for placement games (the first rated games), whose previous rating is hidden.
    """
    delta = f" ({change.after - change.before:+})" if change.game_number > PLACEMENT_GAME_COUNT else ""
    return f"**{change.after}**{delta}"


def format_outcome(won: bool, clean: bool, moves: int, cleared: int) -> str:
    if clean:
        return f"{CLEAN_WIN_EMOJI} " + ngettext("Clean win in {n} move", "Clean win in {n} moves", moves)
    if won:
        return f"{ASSISTED_WIN_EMOJI} " + ngettext(
            "Won with help in {n} move", "Won with help in {n} moves", moves
        )
    return (
        ngettext("Lost with {n} card cleared", "Lost with {n} cards cleared", cleared)
        if cleared
        else _("Lost")
    )


def format_result(result: GameResult) -> str:
    return format_outcome(result.won, result.clean, result.move_count, result.cleared_count)


def format_season_name(season: int) -> str:
    return _("Season {number}", number=season + 1)
