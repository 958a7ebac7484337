"""Leaderboard messages."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from domain.calendar import LeaderboardPeriod
from domain.points import SCORED_GAMES_PER_DAY
from domain.rating import PLACEMENT_GAME_COUNT
from domain.standings import (
    MIN_GAMES_FOR_WIN_RATE,
    RATING_ACTIVITY_WINDOW,
    SCORED_DAILIES_PER_WEEK,
    LeaderboardKind,
    LeaderboardRow,
    Standings,
)
from engine.grades import Grade
from engine.variants import DEFAULT_VARIANT, VARIANTS, Variant
from locales import N_, _, format_percent, ngettext
from renderer.text.names import get_grade_name, get_variant_name
from services.context import RequestContext

from ..ui import custom_ids
from ..ui.components import (
    MAX_SELECT_OPTIONS,
    Component,
    MessagePayload,
    build_button,
    build_row,
    build_select,
    build_text_display,
)
from ..ui.formatting import escape_display_name, format_move_count, format_season_name, join_fields
from ..ui.standings import (
    format_daily_score,
    format_points_score,
    format_standings,
    format_win_legend,
    get_win_emoji,
)

ALL_OPTION_VALUE = "all"
SELECT_MENU_CONTROL_IDS = ("board", "period", "variant", "grade")  # the other controls are buttons
FILTERS_CONTROL_ID = "filters"


class LeaderboardDisplay(NamedTuple):
    title: str
    description_template: str
    format_score: Callable[[LeaderboardRow], str] = str
    has_win_legend: bool = False

    @property
    def description(self) -> str:
        return _(
            self.description_template,
            points_games=SCORED_GAMES_PER_DAY,
            minimum=MIN_GAMES_FOR_WIN_RATE,
            rated=PLACEMENT_GAME_COUNT,
            days=RATING_ACTIVITY_WINDOW.days,
            best=SCORED_DAILIES_PER_WEEK,
        )


def _format_rating_score(row: LeaderboardRow) -> str:
    return f"**{row.value:.0f}**"


LEADERBOARD_DISPLAYS = {
    LeaderboardKind.WEEKLY: LeaderboardDisplay(
        N_("This week's race"),
        N_("The leader at the week's end takes the title. Your best {best} dailies count."),
        format_points_score,
    ),
    LeaderboardKind.POINTS: LeaderboardDisplay(
        N_("Points"),
        N_("From the daily and the first {points_games} winnable deals here each day."),
        format_points_score,
    ),
    LeaderboardKind.DAILY: LeaderboardDisplay(
        N_("Today's daily"), N_("Points, then moves."), format_daily_score, has_win_legend=True
    ),
    LeaderboardKind.RATING: LeaderboardDisplay(
        N_("Rating"),
        N_("The same in every server. It takes {rated} rated games, one in the last {days} days."),
        _format_rating_score,
    ),
    LeaderboardKind.PUZZLES: LeaderboardDisplay(
        N_("Puzzle rating"),
        N_("The same in every server. It takes {rated} rated puzzles, one in the last {days} days."),
        _format_rating_score,
    ),
    LeaderboardKind.WINS: LeaderboardDisplay(
        N_("Wins"),
        N_("Easy and hard wins count alike, with or without help."),
        lambda row: _("**{wins}** of {games}", wins=int(row.value), games=row.secondary_value),
    ),
    LeaderboardKind.WIN_RATE: LeaderboardDisplay(
        N_("Win rate"),
        N_("The share of games won without help, from {minimum} games up."),
        lambda row: join_fields(
            f"**{format_percent(row.value, 1)}**", ngettext("{n} game", "{n} games", row.secondary_value)
        ),
    ),
    LeaderboardKind.STREAK: LeaderboardDisplay(
        N_("Streak"),
        N_("Dailies won this season. Two days in a row without a win end a streak."),
        lambda row: "**" + ngettext("{n} daily", "{n} dailies", int(row.value)) + "**",
    ),
    LeaderboardKind.FEWEST_MOVES: LeaderboardDisplay(
        N_("Fewest moves"),
        N_("The shortest win. Clean wins come first."),
        lambda row: f"{get_win_emoji(row)} **{format_move_count(int(row.value))}**",
        has_win_legend=True,
    ),
    LeaderboardKind.CHAMPIONS: LeaderboardDisplay(
        N_("Weekly champions"), N_("Who won each week, and with how many points.")
    ),
}
PERIOD_LABELS = {
    LeaderboardPeriod.TODAY: N_("Today"),
    LeaderboardPeriod.WEEK: N_("This week"),
    LeaderboardPeriod.MONTH: N_("This month"),
    LeaderboardPeriod.SEASON: N_("This season"),
    LeaderboardPeriod.ALL: N_("All time"),
}


def resolve_variant(query: custom_ids.LeaderboardControl) -> Variant | None:
    """Return the variant filter of `query`, or the default variant if its leaderboard requires one.

    The default is not stored in `query`, so that it isn't applied to other leaderboards.
    """
    return VARIANTS.get(
        query.variant, DEFAULT_VARIANT if query.board is LeaderboardKind.FEWEST_MOVES else None
    )


def build_leaderboard_message(
    query: custom_ids.LeaderboardControl,
    season: int,
    lines: list[str],
    requester_name: str,
    has_next_page: bool,
) -> MessagePayload:
    """Build the leaderboard message from `lines`, or the filter controls if `query` requests those controls.

    A mobile screen is too small to display both the leaderboard and the controls. `season` is the current
    season's number.
    """
    display = LEADERBOARD_DISPLAYS[query.board]
    attribution = _("Asked for by {player}", player=escape_display_name(requester_name))
    scope = join_fields(_format_active_filters(query, season), attribution)
    heading = f"### {_(display.title)}", f"-# {scope}"
    if query.control == FILTERS_CONTROL_ID:
        return MessagePayload([build_text_display(*heading), *_build_filter_controls(query, season)])
    legend = f"-# {format_win_legend()}" if display.has_win_legend else ""
    titles = {kind.value: _(kind_display.title) for kind, kind_display in LEADERBOARD_DISPLAYS.items()}
    buttons = []
    if query.page > 0 or has_next_page:
        buttons += [
            build_button(
                _("Previous"), _build_control_id(query, "previous", query.page - 1), enabled=query.page > 0
            ),
            build_button(_("Next"), _build_control_id(query, "next", query.page + 1), enabled=has_next_page),
        ]
    if query.board.has_filters:
        buttons.append(build_button(_("Filters"), _build_control_id(query, FILTERS_CONTROL_ID, query.page)))
    return MessagePayload(
        [
            build_text_display(*heading, *lines, f"-# {display.description}", legend),
            build_select(_build_control_id(query, "board"), _("Board"), titles, query.board),
            *([build_row(*buttons)] if buttons else []),
        ]
    )


def build_weekly_standings_message(
    context: RequestContext, standings: Standings, week_start: date
) -> MessagePayload:
    display = LEADERBOARD_DISPLAYS[LeaderboardKind.WEEKLY]
    text = build_text_display(
        "### " + _("Week of {day}", day=week_start),
        *format_standings(standings, display.format_score),
        format_requester_status(context, standings),
        f"-# {display.description}",
    )
    return MessagePayload([text])


def format_requester_status(context: RequestContext, standings: Standings, hint: str = "") -> str:
    """Explain why `standings` omits the requester, followed by the eligibility `hint`.

    Return an empty string if `standings` includes the requester.
    """
    if context.preferences.is_hidden:
        return _("You are hidden from the leaderboards. `/pyramid settings` changes that.")
    if not standings.rows:
        return format_empty_notice() + (hint and f"\n{hint}")
    if standings.requester_row:
        return ""
    return hint or _("{player} isn't on this board.", player=escape_display_name(context.display_name))


def format_empty_notice() -> str:
    return _("Nobody is on this board yet.")


def format_ignored_filter_notice() -> str:
    return "-# " + _("Filters don't apply to this board.")


def format_weekly_hint(display_name: str) -> str:
    return _("{player} can join by winning `/pyramid daily`.", player=escape_display_name(display_name))


def format_rating_hint(display_name: str, kind: LeaderboardKind, missing_count: int) -> str:
    player = escape_display_name(display_name)
    if kind is LeaderboardKind.PUZZLES:
        return ngettext(
            "{player} needs {n} more puzzle.",
            "{player} needs {n} more puzzles.",
            missing_count,
            player=player,
        )
    return ngettext(
        "{player} needs {n} more rated game.",
        "{player} needs {n} more rated games.",
        missing_count,
        player=player,
    )


def _format_active_filters(query: custom_ids.LeaderboardControl, season: int) -> str:
    """Format the season and period of `query`, and its variant and difficulty if they are set.

    `season` is the current season's number, which applies unless `query` selects another.
    """
    if query.board is LeaderboardKind.CHAMPIONS or query.board.rating_kind:
        return ""
    if not query.board.has_filters:
        return format_season_name(season)
    if query.period.isdigit():
        period_label = format_season_name(int(query.period))
    else:
        period = LeaderboardPeriod(query.period)
        period_label = join_fields(
            "" if period is LeaderboardPeriod.ALL else format_season_name(season), _(PERIOD_LABELS[period])
        )
    variant = resolve_variant(query)
    return join_fields(
        period_label,
        get_variant_name(variant) if variant else "",
        get_grade_name(query.grade) if query.grade else "",
    )


def _build_filter_controls(query: custom_ids.LeaderboardControl, season: int) -> list[Component]:
    periods = {period.value: _(name) for period, name in PERIOD_LABELS.items()}
    past_seasons = range(season)[::-1][: MAX_SELECT_OPTIONS - len(PERIOD_LABELS)]
    periods |= {str(past_season): format_season_name(past_season) for past_season in past_seasons}
    selected_variant = resolve_variant(query)
    variants = {variant.id: get_variant_name(variant) for variant in VARIANTS.values()}
    if query.board is not LeaderboardKind.FEWEST_MOVES:
        variants = {ALL_OPTION_VALUE: _("All variants")} | variants
    grades = {ALL_OPTION_VALUE: _("All difficulties")}
    grades |= {grade.value: get_grade_name(grade) for grade in Grade}
    return [
        build_select(_build_control_id(query, "period"), _("Period"), periods, query.period),
        build_select(
            _build_control_id(query, "variant"),
            _("Variant"),
            variants,
            selected_variant.id if selected_variant else ALL_OPTION_VALUE,
        ),
        build_select(
            _build_control_id(query, "grade"), _("Difficulty"), grades, query.grade or ALL_OPTION_VALUE
        ),
        build_row(build_button(_("Back"), _build_control_id(query, "back", query.page))),
    ]


def _build_control_id(
    query: custom_ids.LeaderboardControl, control: str, page_index: int = 0
) -> custom_ids.LeaderboardControl:
    return replace(query, control=control, page=page_index)
