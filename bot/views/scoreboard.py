"""A guild's daily scoreboard, as a message."""

from datetime import date
from itertools import groupby

from domain.calendar import WEEK, get_week_start
from domain.contests import get_daily_contest_id
from domain.scoreboards import ScoreboardContent
from locales import _, ngettext, use_language

from ..ui import custom_ids
from ..ui.components import MessagePayload, build_button, build_text_message
from ..ui.contest_buttons import build_daily_button
from ..ui.formatting import join_fields
from ..ui.standings import (
    format_champion,
    format_daily_score,
    format_solved_count,
    format_standings,
    format_weekly_leaders,
    format_win_legend,
)

MAX_LISTED_CHAMPIONS = 10  # so that ties can't overflow the message


def format_scoreboard(content: ScoreboardContent) -> str:
    standings = content.daily_standings
    with use_language(content.language):
        lines = [
            "### " + _("Daily {day}", day=content.day),
            format_solved_count(standings) if standings.rows else _("Nobody is on this board yet."),
            *format_standings(standings, format_daily_score),
            _format_omitted_count(standings.player_count - len(standings.rows)),
            "-# " + join_fields(_("Points"), format_win_legend()) if standings.winner_count else "",
            format_weekly_leaders(content.weekly_standings) if content.weekly_standings.rows else "",
            *_format_champions(content),
        ]
    return "\n".join(filter(None, lines))


def build_scoreboard_message(content: ScoreboardContent) -> MessagePayload:
    with use_language(content.language):
        buttons = build_daily_button(), build_button(_("Week"), build_week_custom_id(content.day))
    return build_text_message(format_scoreboard(content), *buttons)


def build_week_custom_id(day: date) -> custom_ids.WeeklyStandingsButton:
    """Build the weekly standings custom id that identifies the scoreboard message of `day`.

    No other public message has this custom id while the daily of `day` is open.
    """
    return custom_ids.WeeklyStandingsButton(get_daily_contest_id(day))


def _format_champions(content: ScoreboardContent) -> list[str]:
    lines, last_week = list[str](), get_week_start(content.day) - WEEK
    for week, champions in groupby(content.champions[:MAX_LISTED_CHAMPIONS], lambda row: row.week_start):
        title = _("Last week's champion") if week == last_week else _("Week of {day}", day=week)
        lines += f"**{title}**", *map(format_champion, champions)
    return [*lines, _format_omitted_count(len(content.champions) - MAX_LISTED_CHAMPIONS)]


def _format_omitted_count(omitted_count: int) -> str:
    return ngettext("and {n} more", "and {n} more", omitted_count) if omitted_count > 0 else ""
