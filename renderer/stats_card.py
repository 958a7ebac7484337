"""Rendering of a player's statistics as an image."""

from calendar import Calendar
from collections.abc import Iterator, Sequence

from locales import _, format_number, ngettext, pgettext

from .graphics.canvas import Canvas
from .graphics.font import use_supported_language
from .graphics.geometry import BoundingBox, Point
from .graphics.palette import encode_png
from .graphics.palette_indexes import PaletteIndex
from .graphics.sprite import Layer, composite_layers
from .options import RenderOptions
from .sprites import icons
from .sprites.background import render_plain_background
from .sprites.layout import BOARD_MARGIN, IMAGE_WIDTH
from .sprites.widgets import MUTED_COLOUR, TRACK_COLOUR, WIDGET_PADDING, create_flat_panel
from .stats_summary import StatsSummary
from .text.names import get_grade_name, get_variant_name
from .text.stats import format_game_rating, format_puzzle_rating, format_win_rate

IMAGE_HEIGHT = 984  # At this height a desktop client shows the card about as wide as a phone does.
PANEL_GAP = 12
LARGE_TEXT_HEIGHT, MEDIUM_TEXT_HEIGHT, SMALL_TEXT_HEIGHT = 40, 26, 21  # cap heights
HEADING_HEIGHT = 38
MAX_ROW_HEIGHT, BAR_HEIGHT = 48, 5
DAY_MARKER_RADIUS, MAX_WEEK_ROWS = 19, 6
MIN_RATING_RANGE = 100  # of the chart's y-axis, so that small rating changes look small
EMPTY_PLACEHOLDER = "–"


def render_stats_card(stats: StatsSummary, options: RenderOptions) -> bytes:
    with use_supported_language():
        return encode_png(
            composite_layers(render_plain_background(IMAGE_HEIGHT), _iter_panel_layers(stats)),
            options,
            high_compression=True,
        )


def _iter_panel_layers(stats: StatsSummary) -> Iterator[Layer]:
    """Yield one layer per panel of `stats`, since a single canvas for the image would use 9 MB."""
    top, middle, bottom = _split_rows(
        BoundingBox(0, 0, IMAGE_WIDTH, IMAGE_HEIGHT).inflate(-BOARD_MARGIN), 132, 356, 412
    )
    left, dailies = _split_columns(middle, 1, 1)
    rating, puzzles = _split_rows(left, 226, 118)
    left, variants = _split_columns(bottom, 1, 1)
    grades, challenges = _split_rows(left, 288, 112)
    for box, draw_panel in (
        (top, _draw_totals),
        (rating, _draw_rating),
        (puzzles, _draw_puzzle_rating),
        (dailies, _draw_dailies),
        (grades, _draw_grades),
        (challenges, _draw_challenges),
        (variants, _draw_variants),
    ):
        canvas = create_flat_panel(box)
        draw_panel(canvas, canvas.bounds.inflate(-WIDGET_PADDING), stats)
        yield canvas.to_sprite().create_layer_at(round(box.left), round(box.top))


def _split_columns(box: BoundingBox, *weights: float) -> Iterator[BoundingBox]:
    left, unit_width = box.left, (box.width - PANEL_GAP * (len(weights) - 1)) / sum(weights)
    for weight in weights:
        yield box._replace(left=left, width=weight * unit_width)
        left += weight * unit_width + PANEL_GAP


def _split_rows(box: BoundingBox, *weights: float) -> Iterator[BoundingBox]:
    transposed = _split_columns(BoundingBox(box.top, box.left, box.height, box.width), *weights)
    return (BoundingBox(top, left, height, width) for left, top, width, height in transposed)


def _draw_heading(canvas: Canvas, box: BoundingBox, heading: str, note: str = "") -> BoundingBox:
    """Draw `heading` and a right-aligned `note` at the top of `box`, and return the remaining area."""
    y, max_width = box.top + SMALL_TEXT_HEIGHT / 2 + 2, (box.width - PANEL_GAP) / 2 if note else box.width
    canvas.draw_text((box.left, y), heading.upper(), SMALL_TEXT_HEIGHT, PaletteIndex.GOLD, "l", max_width)
    canvas.draw_text((box.right, y), note, SMALL_TEXT_HEIGHT, MUTED_COLOUR, "r", max_width)
    return BoundingBox(box.left, box.top + HEADING_HEIGHT, box.width, box.height - HEADING_HEIGHT)


def _draw_totals(canvas: Canvas, box: BoundingBox, stats: StatsSummary) -> None:
    clean_wins_note = ngettext("{n} without help", "{n} without help", stats.clean_win_count)
    tiles = (
        (
            pgettext("picture", "Games"),
            format_number(stats.game_count),
            _("{share} won", share=format_win_rate(stats)),
        ),
        (pgettext("picture", "Wins"), format_number(stats.win_count), clean_wins_note),
        (
            pgettext("picture", "Daily streak"),
            format_number(stats.streak),
            _("best {days}", days=stats.best_streak),
        ),
    )
    for tile, (label, value, note) in zip(_split_columns(box, 1, 1, 1), tiles, strict=True):
        canvas.draw_text(
            tile.get_point(0.5, 0.11),
            label.upper(),
            SMALL_TEXT_HEIGHT,
            PaletteIndex.GOLD,
            max_width=tile.width,
        )
        canvas.draw_text(
            tile.get_point(0.5, 0.49), value, LARGE_TEXT_HEIGHT, PaletteIndex.WHITE, max_width=tile.width
        )
        canvas.draw_text(
            tile.get_point(0.5, 0.9), note, SMALL_TEXT_HEIGHT, MUTED_COLOUR, max_width=tile.width
        )


def _draw_rating(canvas: Canvas, box: BoundingBox, stats: StatsSummary) -> None:
    content_box, curve = _draw_heading(canvas, box, pgettext("picture", "Rating")), stats.rating.history
    if not curve:
        canvas.draw_text(
            content_box.centre,
            format_game_rating(stats),
            MEDIUM_TEXT_HEIGHT,
            MUTED_COLOUR,
            max_width=content_box.width,
        )
        return
    chart_box, value_box = _split_columns(content_box.inflate(-BAR_HEIGHT), 2, 1)
    middle, span = (max(curve) + min(curve)) / 2, max(MIN_RATING_RANGE, max(curve) - min(curve))
    points = [
        chart_box.get_point((index + 1) / len(curve), 0.5 + (middle - rating) / span)
        for index, rating in enumerate(curve)
    ]
    canvas.draw_line([(chart_box.left, points[0][1]), *points], PaletteIndex.GOLD, 4)
    canvas.draw_circle(points[-1], 7, PaletteIndex.WHITE)
    canvas.draw_text(
        value_box.get_point(1, 0.5),
        format_game_rating(stats),
        LARGE_TEXT_HEIGHT,
        PaletteIndex.WHITE,
        "r",
        value_box.width,
    )


def _draw_puzzle_rating(canvas: Canvas, box: BoundingBox, stats: StatsSummary) -> None:
    content_box = _draw_heading(canvas, box, pgettext("picture", "Puzzle rating"))
    size, colour = (
        (LARGE_TEXT_HEIGHT, PaletteIndex.WHITE)
        if stats.puzzle_rating.history
        else (MEDIUM_TEXT_HEIGHT, MUTED_COLOUR)
    )
    canvas.draw_text(
        content_box.centre, format_puzzle_rating(stats), size, colour, max_width=content_box.width
    )


def _draw_grades(canvas: Canvas, box: BoundingBox, stats: StatsSummary) -> None:
    records = [(get_grade_name(record.grade), record.win_count, record.game_count) for record in stats.grades]
    lines = _draw_win_bars(
        canvas, _draw_heading(canvas, box, pgettext("picture", "Wins by difficulty")), records, 0.42
    )
    # This legend also explains the calendar's stars.
    icons.draw_star(
        canvas,
        (box.left + SMALL_TEXT_HEIGHT / 2, box.bottom - SMALL_TEXT_HEIGHT / 2),
        SMALL_TEXT_HEIGHT / 2,
        PaletteIndex.GOLD,
    )
    legend = box.left + SMALL_TEXT_HEIGHT + PANEL_GAP, box.bottom - SMALL_TEXT_HEIGHT / 2
    canvas.draw_text(
        legend,
        _("Without help"),
        SMALL_TEXT_HEIGHT,
        MUTED_COLOUR,
        "l",
        box.width - SMALL_TEXT_HEIGHT - PANEL_GAP,
    )
    for line, record in zip(lines, stats.grades, strict=True):
        icons.draw_star(canvas, line.get_point(0.47, 0.5), SMALL_TEXT_HEIGHT / 2, PaletteIndex.GOLD)
        canvas.draw_text(
            line.get_point(0.51, 0.5),
            format_number(record.clean_win_count),
            SMALL_TEXT_HEIGHT,
            PaletteIndex.GOLD,
            "l",
            0.16 * line.width,
        )


def _draw_variants(canvas: Canvas, box: BoundingBox, stats: StatsSummary) -> None:
    records = [
        (get_variant_name(record.variant), record.win_count, record.game_count) for record in stats.variants
    ]
    _draw_win_bars(canvas, _draw_heading(canvas, box, pgettext("picture", "Wins by variant")), records, 0.68)


def _draw_win_bars(
    canvas: Canvas, box: BoundingBox, records: Sequence[tuple[str, int, int]], name_fraction: float
) -> list[BoundingBox]:
    """Draw a name, wins/games and a progress bar for each of `records`. Return each row's text box.

    Each name may occupy at most `name_fraction` of the width of `box`.
    """
    if not records:
        canvas.draw_text(box.centre, EMPTY_PLACEHOLDER, LARGE_TEXT_HEIGHT, MUTED_COLOUR)
    pitch = min(MAX_ROW_HEIGHT, (box.height + BAR_HEIGHT) / max(1, len(records)))
    lines = [
        BoundingBox(box.left, box.top + row * pitch, box.width, SMALL_TEXT_HEIGHT)
        for row in range(len(records))
    ]
    for line, (name, wins, games) in zip(lines, records, strict=True):
        canvas.draw_text(
            line.get_point(0, 0.5),
            name,
            SMALL_TEXT_HEIGHT,
            PaletteIndex.WHITE,
            "l",
            name_fraction * line.width,
        )
        canvas.draw_text(
            line.get_point(1, 0.5),
            f"{format_number(wins)}/{format_number(games)}",
            SMALL_TEXT_HEIGHT,
            MUTED_COLOUR,
            "r",
            0.3 * line.width,
        )
        bar = BoundingBox(line.left, line.bottom + BAR_HEIGHT + 1, line.width, BAR_HEIGHT)
        canvas.draw_box(bar, TRACK_COLOUR)
        if wins:
            canvas.draw_box(bar._replace(width=max(2, bar.width * wins / games)), PaletteIndex.GOLD)
    return lines


def _draw_challenges(canvas: Canvas, box: BoundingBox, stats: StatsSummary) -> None:
    content_box = _draw_heading(canvas, box, pgettext("picture", "Head to head"))
    won, lost, tied = stats.head_to_head
    record = (
        ngettext("{n} win", "{n} wins", won),
        ngettext("{n} loss", "{n} losses", lost),
        ngettext("{n} tie", "{n} ties", tied),
    )
    canvas.draw_text(
        content_box.centre,
        " · ".join(record),
        MEDIUM_TEXT_HEIGHT,
        PaletteIndex.WHITE,
        max_width=content_box.width,
    )


def _draw_dailies(canvas: Canvas, box: BoundingBox, stats: StatsSummary) -> None:
    today = stats.today
    content_box = _draw_heading(canvas, box, pgettext("picture", "Dailies"), f"{today:%Y-%m}")
    results = {daily.day: daily for daily in stats.dailies}

    def get_cell_centre(week: int, weekday: int) -> Point:
        return content_box.get_point((weekday + 0.5) / 7, (week + 0.4) / (MAX_WEEK_ROWS + 0.85))

    # Translators: the initials of the days from Monday to Sunday, with a space between each.
    for weekday, initial in enumerate(pgettext("picture", "M T W T F S S").split()[:7]):
        canvas.draw_text(
            get_cell_centre(0, weekday),
            initial,
            SMALL_TEXT_HEIGHT,
            PaletteIndex.GOLD,
            max_width=2 * DAY_MARKER_RADIUS,
        )
    for week, days in enumerate(Calendar().monthdatescalendar(today.year, today.month), 1):
        for day in (day for day in days if day.month == today.month):
            centre = get_cell_centre(week, day.weekday())
            if day == today:
                outline = BoundingBox(*centre, 0, 0).inflate(DAY_MARKER_RADIUS + 4)
                canvas.draw_box(outline, PaletteIndex.WHITE, BAR_HEIGHT)
                canvas.draw_box(outline.inflate(-2), PaletteIndex.DARK, BAR_HEIGHT - 2)
            if daily := results.get(day):
                _draw_result(canvas, centre, daily.won, daily.clean)
            else:
                canvas.draw_text(centre, str(day.day), SMALL_TEXT_HEIGHT, MUTED_COLOUR)


def _draw_result(canvas: Canvas, centre: Point, won: bool, clean: bool) -> None:
    draw_icon = icons.draw_star if clean else icons.draw_check_mark if won else icons.draw_cross
    canvas.draw_circle(
        centre,
        DAY_MARKER_RADIUS,
        PaletteIndex.GOLD if clean else PaletteIndex.DIMMED if won else PaletteIndex.ALERT,
    )
    draw_icon(canvas, centre, 0.68 * DAY_MARKER_RADIUS, PaletteIndex.DARK if won else PaletteIndex.WHITE)
