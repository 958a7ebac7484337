"""The recap of a closed daily, as a message."""

from functools import lru_cache, partial

from domain.contests import Contest
from domain.guild_config import GuildConfig
from domain.standings import PAGE_SIZE
from locales import _, get_language, ngettext
from renderer.board import render_board
from renderer.options import RenderOptions
from renderer.text.board import render_alt_text
from renderer.text.names import format_move_cards, get_grade_name
from services.guilds.recaps import CommonLosingMove, DailySummary, GuildRecap

from ..ui import custom_ids
from ..ui.attachments import BOARD_FILENAME, build_image_payload, render_attachment
from ..ui.components import (
    Component,
    MessagePayload,
    NewAttachment,
    build_button,
    build_notification,
    build_row,
    build_rows,
    build_text_display,
    build_thumbnail_section,
)
from ..ui.contest_buttons import (
    build_daily_button,
    build_practice_button,
    build_review_attempt_button,
)
from ..ui.formatting import escape_display_name, format_par, join_fields
from ..ui.standings import (
    format_champion,
    format_daily_score,
    format_guild_streak,
    format_solved_count,
    format_sphinx_result,
    format_standings,
    format_weekly_leaders,
    format_win_legend,
)
from .dailies import build_initial_scene
from .lobby import build_ping_buttons

MAX_RANKING_ROWS = 4  # so that the recap fits a phone screen; a button shows the rest
MAX_LISTED_PLAYERS = 10  # champions, and players with a milestone, so that ties can't overflow the message


def build_recap_message(
    config: GuildConfig, summary: DailySummary | None, recap: GuildRecap
) -> MessagePayload | None:
    """Build the message for `recap`. Return None if it is empty, so that an inactive guild gets no message.

    `summary` is None if the day had no daily.
    """
    if not (recap.standings.rows or recap.champions):
        return None
    if summary is None:  # The bot was offline, so there was no daily.
        return MessagePayload(
            [build_text_display(*_format_weekly_section(recap)), build_row(build_daily_button())]
        )
    contest = summary.contest
    heading = build_text_display(
        "### " + _("Daily {day}", day=contest.day),
        "-# "
        + join_fields(
            get_grade_name(grade) if (grade := contest.deal.grade) else "", format_par(contest.deal)
        ),
    )
    body = [
        build_text_display(*_format_daily_section(summary, recap), *_format_weekly_section(recap)),
        *_build_button_rows(config, contest, recap),
    ]
    alt_text, attachment = _render_thumbnail(contest, get_language().code)
    image_layout = [build_thumbnail_section(heading, BOARD_FILENAME, alt_text), *body]
    return build_image_payload(attachment, image_layout, lambda _notice: [heading, *body])


def build_recap_notification(role_id: int) -> MessagePayload:
    """Build a separate message that pings `role_id`, since the recap's notification would have no text."""
    return build_notification(
        f"<@&{role_id}> " + _("The recap is in, and today's daily is open."), role_ids=[role_id]
    )


def _build_button_rows(config: GuildConfig, contest: Contest, recap: GuildRecap) -> list[Component]:
    """Build one button row for the current daily and weekly standings, and one row for `contest`."""
    current_buttons = [
        build_daily_button(),
        build_button(_("Week"), custom_ids.WeeklyStandingsButton(contest.id)),
    ]
    closed_daily_buttons = [build_review_attempt_button(contest), build_practice_button(contest)]
    if recap.standings.player_count > MAX_RANKING_ROWS:
        closed_daily_buttons.append(
            build_button(_("Top {n}", n=PAGE_SIZE), custom_ids.DealStandingsButton(contest.id))
        )
    return [
        build_row(*current_buttons),
        build_row(*closed_daily_buttons),
        *build_rows(build_ping_buttons(config)),
    ]


@lru_cache(maxsize=8)
def _render_thumbnail(contest: Contest, language: str) -> tuple[str, NewAttachment | None]:
    """Render the alt text and image of `contest`, cached for all guilds that use `language`."""
    scene = build_initial_scene(contest)
    return render_alt_text(scene), render_attachment(
        BOARD_FILENAME, partial(render_board, scene, RenderOptions())
    )


def _format_daily_section(summary: DailySummary, recap: GuildRecap) -> list[str]:
    standings = recap.standings
    if not standings.rows:
        return []
    top_standings = standings._replace(rows=standings.rows[:MAX_RANKING_ROWS])
    losing_move = summary.common_losing_move
    return [
        format_solved_count(standings),
        *format_standings(top_standings, format_daily_score),
        "-# " + join_fields(_("Points"), format_win_legend()) if standings.winner_count else "",
        f"-# {format_sphinx_result(summary.sphinx_result)}",
        f"-# 🪤 {_format_common_losing_move(summary.contest, losing_move)}" if losing_move else "",
        *(f"-# 🎉 {_format_milestone(*milestone)}" for milestone in recap.milestones[:MAX_LISTED_PLAYERS]),
        format_guild_streak(recap.streak)
        if recap.streak
        else _("No win to show, so a new streak starts today."),
        "-# " + _("It ends unless someone wins the next daily.")
        if recap.streak and not standings.winner_count
        else "",
    ]


def _format_milestone(player_name: str, streak: int) -> str:
    return ngettext(
        "{player} has a streak of {n} daily.",
        "{player} has a streak of {n} dailies.",
        streak,
        player=escape_display_name(player_name),
    )


def _format_common_losing_move(contest: Contest, losing_move: CommonLosingMove) -> str:
    cards = format_move_cards(contest.deal.deck, losing_move.move)
    if losing_move.move.kind == "remove":
        return ngettext(
            "Removing {cards} caught {n} player across all servers.",
            "Removing {cards} caught {n} players across all servers.",
            losing_move.player_count,
            cards=cards,
        )
    return ngettext(
        "Passing over {cards} caught {n} player across all servers.",
        "Passing over {cards} caught {n} players across all servers.",
        losing_move.player_count,
        cards=cards,
    )


def _format_weekly_section(recap: GuildRecap) -> list[str]:
    if not recap.champions:
        return (
            [format_weekly_leaders(recap.weekly_standings)]
            if recap.weekly_standings and recap.weekly_standings.rows
            else []
        )
    listed_champions, omitted_count = (
        recap.champions[:MAX_LISTED_PLAYERS],
        len(recap.champions) - MAX_LISTED_PLAYERS,
    )
    return [
        "**" + _("Champion of the week") + "**",
        *map(format_champion, listed_champions),
        ngettext("and {n} more", "and {n} more", omitted_count) if omitted_count > 0 else "",
    ]
