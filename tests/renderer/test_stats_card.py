from copy import replace

import pytest

from bot.views.stats import to_stats_summary
from domain.stats import DailyResult, PlayerStats, RatingStats
from renderer.options import RenderOptions
from renderer.stats_card import render_stats_card
from renderer.text.stats import render_stats_alt_text

from ..support import open_image
from .sample_stats import EMPTY_STATS, MAXIMAL_STATS, TYPICAL_STATS


def format_alt_text(stats: PlayerStats) -> str:
    return render_stats_alt_text(to_stats_summary(stats))


def render_card(stats: PlayerStats) -> bytes:
    return render_stats_card(to_stats_summary(stats), RenderOptions())


def test_alt_text_lists_every_statistic() -> None:
    assert format_alt_text(TYPICAL_STATS).splitlines() == [
        "Games: 4. Wins: 3 (75%).",
        "Wins without help: 1.",
        "Rating: 1412.",
        "Puzzle rating: 1100.",
        "Daily streak: 1, best 2.",
        "Dailies this month: won 2 of 3.",
        "Head to head: won 2, lost 1, tied 0.",
        "Wins by difficulty",
        "Hard: 3 of 4, 1 without help.",
        "Wins by variant",
        "Relaxed (Three Passes): 3 of 4.",
    ]
    assert format_alt_text(EMPTY_STATS) == "No finished games yet."


def test_rating_is_hidden_until_five_placement_results() -> None:
    unplaced_stats = replace(EMPTY_STATS, rating=RatingStats(4), puzzle_rating=RatingStats(1))
    assert format_alt_text(unplaced_stats) == "Rating: 1 rated game to go.\nPuzzle rating: 4 puzzles to go."


def test_win_rate_with_one_loss_does_not_round_to_100_percent() -> None:
    assert "(99%)" in format_alt_text(replace(TYPICAL_STATS, game_count=201, win_count=200))


def test_maximal_stats_fit_the_alt_text_limit() -> None:
    text = format_alt_text(MAXIMAL_STATS)
    assert len(text) <= 1024
    assert "Expert: 2,345,678" in text and "this month" in text


def test_each_daily_result_renders_differently() -> None:
    results = (
        (),
        *([DailyResult(TYPICAL_STATS.today, won, clean)] for won, clean in ((0, 0), (1, 0), (1, 1))),
    )
    assert len({render_card(replace(TYPICAL_STATS, dailies=dailies)) for dailies in results}) == len(results)


@pytest.mark.parametrize("field", PlayerStats._fields)
def test_each_stats_field_changes_the_image(field: str) -> None:
    changed = replace(TYPICAL_STATS, **{field: getattr(EMPTY_STATS, field)})
    assert open_image(render_card(changed)).tobytes() != open_image(render_card(TYPICAL_STATS)).tobytes()
