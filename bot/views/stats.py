"""The statistics message: an image, with text as the fallback."""

import asyncio
from functools import partial

from domain.game_record import DM_GUILD_ID
from domain.preferences import Preferences
from domain.stats import PlayerStats, RatingStats
from locales import _
from renderer.graphics.font import is_language_supported
from renderer.stats_card import render_stats_card
from renderer.stats_summary import (
    ChallengeTotals,
    DailyOutcome,
    GradeTotals,
    RatingSummary,
    StatsSummary,
    VariantTotals,
)
from renderer.text.stats import build_stats_sections, render_stats_alt_text

from ..ui.attachments import build_image_payload, get_render_options, render_attachment
from ..ui.components import Component, MessagePayload, build_media_gallery, build_text_display

STATS_FILENAME = "stats.png"
MAX_LISTED_VARIANTS = 4  # the most played, so that the text fits a phone screen


def format_stats_heading(name: str, guild_id: int) -> str:
    """Format `name` and the scope as message text, because the image font lacks many Unicode scripts."""
    scope = _("All your games") if guild_id == DM_GUILD_ID else _("In this server, over all seasons")
    return f"## {name}\n-# {scope}"


async def build_stats_message(heading: str, stats: PlayerStats, preferences: Preferences) -> MessagePayload:
    summary = to_stats_summary(stats)
    attachment = None
    # The image is mostly text, and its font lacks some languages' scripts.
    if is_language_supported() and not preferences.text_board:
        render_image = partial(render_stats_card, summary, get_render_options(preferences))
        attachment = await asyncio.to_thread(render_attachment, STATS_FILENAME, render_image)
    return build_image_payload(
        attachment,
        [build_text_display(heading), build_media_gallery(STATS_FILENAME, render_stats_alt_text(summary))],
        partial(_build_text_components, heading, summary),
    )


def _build_text_components(heading: str, summary: StatsSummary, notice: str) -> list[Component]:
    sections = build_stats_sections(summary._replace(variants=summary.variants[:MAX_LISTED_VARIANTS])).items()
    return [
        build_text_display(heading),
        *(build_text_display(name and f"**{name}**", *lines) for name, lines in sections),
        *([build_text_display(notice)] if notice else []),
    ]


def to_stats_summary(stats: PlayerStats) -> StatsSummary:
    """Convert `stats` to the renderer's input type."""
    return StatsSummary(
        game_count=stats.game_count,
        win_count=stats.win_count,
        clean_win_count=stats.clean_win_count,
        streak=stats.streak,
        best_streak=stats.best_streak,
        variants=tuple(VariantTotals(*totals) for totals in stats.variants),
        grades=tuple(GradeTotals(*totals) for totals in stats.grades),
        head_to_head=ChallengeTotals(*stats.head_to_head),
        dailies=tuple(DailyOutcome(*daily) for daily in stats.dailies),
        today=stats.today,
        rating=_build_rating_summary(stats.rating),
        puzzle_rating=_build_rating_summary(stats.puzzle_rating),
    )


def _build_rating_summary(rating: RatingStats) -> RatingSummary:
    return RatingSummary(rating.game_count, rating.history, rating.remaining_placement_games)
