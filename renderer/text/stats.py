"""Text rendering of a player's statistics: the stats card's alt text, and its text-only fallback."""

from locales import _, format_percent, ngettext, pgettext

from ..stats_summary import StatsSummary
from .board import MAX_ALT_TEXT_LENGTH, join_sentences_within_limit
from .names import get_grade_name, get_variant_name


def build_stats_sections(stats: StatsSummary) -> dict[str, list[str]]:
    """Return the lines of `stats` by heading, most important first. The first heading is empty."""
    sections = {
        "": _format_totals(stats),
        pgettext("picture", "Wins by difficulty"): [
            _(
                "{grade}: {wins} of {games}, {clean} without help.",
                grade=get_grade_name(grade),
                wins=wins,
                games=games,
                clean=clean,
            )
            for grade, games, wins, clean in stats.grades
        ],
        pgettext("picture", "Wins by variant"): [
            _("{variant}: {wins} of {games}.", variant=get_variant_name(variant), wins=wins, games=games)
            for variant, games, wins in stats.variants
        ],
    }
    return {heading: lines for heading, lines in sections.items() if lines} or {
        "": [_("No finished games yet.")]
    }


def render_stats_alt_text(stats: StatsSummary) -> str:
    lines = [
        line
        for heading, section in build_stats_sections(stats).items()
        for line in (heading, *section)
        if line
    ]
    return join_sentences_within_limit(lines, "\n", MAX_ALT_TEXT_LENGTH)


def format_game_rating(stats: StatsSummary) -> str:
    """Format the game rating in `stats`, or the remaining placement game count if there is no rating."""
    curve, remaining = stats.rating.history, stats.rating.remaining_placement_games
    return str(curve[-1]) if curve else ngettext("{n} rated game to go", "{n} rated games to go", remaining)


def format_puzzle_rating(stats: StatsSummary) -> str:
    curve, remaining = stats.puzzle_rating.history, stats.puzzle_rating.remaining_placement_games
    return str(curve[-1]) if curve else ngettext("{n} puzzle to go", "{n} puzzles to go", remaining)


def format_win_rate(stats: StatsSummary) -> str:
    return format_percent(stats.win_count / max(1, stats.game_count))


def _format_totals(stats: StatsSummary) -> list[str]:
    lines = []
    if stats.game_count:
        lines += [
            _(
                "Games: {games}. Wins: {wins} ({share}).",
                games=stats.game_count,
                wins=stats.win_count,
                share=format_win_rate(stats),
            ),
            _("Wins without help: {wins}.", wins=stats.clean_win_count),
        ]
    if stats.rating.game_count:
        lines.append(_("Rating: {rating}.", rating=format_game_rating(stats)))
    if stats.puzzle_rating.game_count:
        lines.append(_("Puzzle rating: {rating}.", rating=format_puzzle_rating(stats)))
    if stats.best_streak:
        lines.append(_("Daily streak: {days}, best {best}.", days=stats.streak, best=stats.best_streak))
    if dailies := stats.dailies:
        wins = sum(daily.won for daily in dailies)
        lines.append(_("Dailies this month: won {wins} of {games}.", wins=wins, games=len(dailies)))
    if any(stats.head_to_head):
        lines.append(_("Head to head: won {won}, lost {lost}, tied {tied}.", **stats.head_to_head._asdict()))
    return lines
