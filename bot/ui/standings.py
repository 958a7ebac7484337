"""Formatting of standings as lines of text."""

from collections.abc import Callable

from domain.game_record import GameResult
from domain.standings import LeaderboardRow, Standings, WeeklyChampion
from locales import _, format_number, ngettext

from .formatting import (
    ASSISTED_WIN_EMOJI,
    CLEAN_WIN_EMOJI,
    escape_display_name,
    format_move_count,
    format_points,
    join_fields,
)

MEDAL_EMOJI_BY_RANK = {1: "🥇", 2: "🥈", 3: "🥉"}


def format_standings(standings: Standings, format_score: Callable[[LeaderboardRow], str]) -> list[str]:
    """Format the rows of `standings` with `format_score`, then the requester's row if it is on another page.

    A lost game gets no medal.
    """
    is_single_game = format_score in (format_daily_score, format_contest_score)

    def format_row(row: LeaderboardRow) -> str:
        is_medal_eligible = row.won if is_single_game else row.value
        # Discord would turn "4." into a list and renumber it, which breaks tied ranks.
        rank = (
            MEDAL_EMOJI_BY_RANK[row.rank]
            if row.rank in MEDAL_EMOJI_BY_RANK and is_medal_eligible
            else f"`#{row.rank}`"
        )
        name = escape_display_name(row.name)
        return f"{rank} {f'__{name}__' if row == standings.requester_row else name} · {format_score(row)}"

    lines = [format_row(row) for row in standings.rows]
    if standings.requester_row and standings.requester_row not in standings.rows:
        lines.append(format_row(standings.requester_row))
    return lines


def get_win_emoji(row: LeaderboardRow) -> str:
    return CLEAN_WIN_EMOJI if row.clean else ASSISTED_WIN_EMOJI


def format_win_legend() -> str:
    return join_fields(f"{CLEAN_WIN_EMOJI} " + _("Without help"), f"{ASSISTED_WIN_EMOJI} " + _("With help"))


def format_daily_score(row: LeaderboardRow) -> str:
    """Format the points and outcome of `row`, with no unit, to fit one line on a mobile screen."""
    return join_fields(
        f"**{format_number(row.value)}**" if row.value else "",
        _format_short_outcome(row.won, row.clean, row.secondary_value),
    )


def format_points_score(row: LeaderboardRow) -> str:
    return f"**{format_points(int(row.value))}**"


def format_contest_score(row: LeaderboardRow) -> str:
    return _format_short_outcome(
        row.won, row.clean, move_count=row.secondary_value, cleared_count=int(row.value)
    )


def _format_short_outcome(won: bool, clean: bool, move_count: int, cleared_count: int = 0) -> str:
    if won:
        return f"{CLEAN_WIN_EMOJI if clean else ASSISTED_WIN_EMOJI} {format_move_count(move_count)}"
    return ngettext("{n} card cleared", "{n} cards cleared", cleared_count) if cleared_count else _("Lost")


def format_solved_count(standings: Standings) -> str:
    return ngettext(
        "**{solved} of {n} player solved it.**",
        "**{solved} of {n} players solved it.**",
        standings.player_count,
        solved=standings.winner_count,
    )


def format_sphinx_result(result: GameResult) -> str:
    """Format the Sphinx's `result` like a row of a contest's standings."""
    return join_fields(
        "🦁 " + _("The Sphinx"),
        _format_short_outcome(result.won, result.clean, result.move_count, result.cleared_count),
    )


def format_weekly_leaders(standings: Standings) -> str:
    """Format only the first-ranked players of `standings`, so that the message fits a mobile screen."""
    names = ", ".join(escape_display_name(row.name) for row in standings.rows if row.rank == 1)
    return "-# 👑 " + _("Leading the week: {players}", players=names)


def format_past_champion(champion: WeeklyChampion) -> str:
    return f"`{champion.week_start}` " + join_fields(
        escape_display_name(champion.name), f"**{format_number(champion.points)}**"
    )


def format_champion(champion: WeeklyChampion) -> str:
    return join_fields(f"👑 {escape_display_name(champion.name)}", f"**{format_points(champion.points)}**")


def format_guild_streak(streak: int, *, mention_seasons: bool = False) -> str:
    if mention_seasons:
        return "🔥 " + ngettext(
            "This server's streak over all seasons: **{n} daily**",
            "This server's streak over all seasons: **{n} dailies**",
            streak,
        )
    return "🔥 " + ngettext(
        "This server's streak: **{n} daily**", "This server's streak: **{n} dailies**", streak
    )
