"""Builds a game's message: a text line, the image, a text line, the card buttons and the controls."""

from dataclasses import replace
from datetime import datetime
from typing import Literal, NamedTuple

from domain.game_record import GameRecord
from locales import get_language
from renderer.scene import Scene
from services.game_cache import CachedGame

from ..client.emoji_registry import EmojiIds
from ..ui.attachments import SceneAttachment, get_render_options
from ..ui.components import Component, ExistingAttachment, MessagePayload, build_text_display
from .controls import build_running_controls, get_hinted_move
from .explanations import annotate_scene, format_loss_detail
from .finished_controls import build_finished_controls
from .puzzle import build_puzzle_controls, build_puzzle_scene, format_puzzle_heading, format_puzzle_status
from .result_text import format_finished_heading, format_result_lines
from .scoring_text import format_running_heading
from .status import format_progress, format_status
from .tips import select_tip


class BoardMessage(NamedTuple):
    attachment: SceneAttachment
    header_components: list[Component]
    footer_components: list[Component]

    @property
    def components(self) -> list[Component]:
        return [*self.header_components, *self.footer_components]

    @property
    def image_key(self) -> object:
        """A key that is equal for two boards with identical images."""
        scene, preferences = self.attachment
        return scene, get_render_options(preferences), preferences.text_board, get_language().code

    def to_payload(self, existing_attachment: ExistingAttachment | None = None) -> MessagePayload:
        header, footer = self.header_components, self.footer_components
        return self.attachment.build_payload(header, footer, existing_attachment)


def build_board(
    cached_game: CachedGame, now: datetime, emoji_ids: EmojiIds, *, ephemeral: bool
) -> BoardMessage:
    record, input_state = cached_game.record, cached_game.input_state
    emoji_ids = {} if cached_game.preferences.text_board else emoji_ids
    # Another process may have moved the selected card.
    if input_state.selected_position not in (None, *record.game.table.playable_positions):
        cached_game = replace(cached_game, input_state=input_state._replace(selected_position=None))
    if record.mode.is_puzzle:
        return _build_puzzle_board(cached_game, now, emoji_ids)
    if record.result:
        return _build_finished_board(cached_game, now, ephemeral)
    return _build_running_board(cached_game, emoji_ids, ephemeral)


def _build_running_board(cached_game: CachedGame, emoji_ids: EmojiIds, ephemeral: bool) -> BoardMessage:
    record, preferences = cached_game.record, cached_game.preferences
    selected_position = cached_game.input_state.selected_position
    heading_lines = format_running_heading(cached_game, ephemeral=ephemeral), format_loss_detail(record.game)
    heading = "\n".join(f"-# {line}" for line in heading_lines if line)
    status = format_status(cached_game)
    rows = build_running_controls(cached_game, get_hinted_move(record), emoji_ids)
    scene = build_scene(record, None if preferences.text_board else selected_position)
    scene = annotate_scene(scene, record.game)
    if preferences.text_board:  # A screen reader starts at the top, so the status comes first.
        if selected_position is None:  # The status already states the hint.
            scene = replace(scene, hint=None)
        header = [build_text_display(status)] if status else []
        footer_text = build_text_display(select_tip(cached_game, emoji_ids), heading)
    else:
        header = [build_text_display(heading)]
        footer_line = status or select_tip(cached_game, emoji_ids) or format_progress(record)
        footer_text = build_text_display(footer_line)
    return BoardMessage(SceneAttachment(scene, preferences), header, [footer_text, *rows])


def _build_finished_board(cached_game: CachedGame, now: datetime, ephemeral: bool) -> BoardMessage:
    record = cached_game.record
    assert record.result
    heading = format_finished_heading(cached_game, ephemeral=ephemeral)
    result_lines = format_result_lines(cached_game, record.result, now)
    rows = build_finished_controls(cached_game, now, ephemeral=ephemeral)
    return _assemble_board(cached_game, build_scene(record), heading, result_lines, rows)


def _build_puzzle_board(cached_game: CachedGame, now: datetime, emoji_ids: EmojiIds) -> BoardMessage:
    record = cached_game.record
    scene = build_puzzle_scene(record, build_scene(record, cached_game.input_state.selected_position))
    heading, status_lines = format_puzzle_heading(cached_game), format_puzzle_status(cached_game)
    rows = build_puzzle_controls(cached_game, now, emoji_ids)
    return _assemble_board(cached_game, scene, heading, status_lines, rows)


def _assemble_board(
    cached_game: CachedGame, scene: Scene, heading: str, status_lines: list[str], rows: list[Component]
) -> BoardMessage:
    """Lay out `heading`, `scene`, `status_lines` and `rows`. A text board has `status_lines` first."""
    preferences = cached_game.preferences
    text_displays = build_text_display(f"-# {heading}"), build_text_display(*status_lines)
    header_text, footer_text = reversed(text_displays) if preferences.text_board else text_displays
    return BoardMessage(SceneAttachment(scene, preferences), [header_text], [footer_text, *rows])


def build_scene(record: GameRecord, selected_position: int | None = None) -> Scene:
    game, result = record.game, record.result
    ending: Literal["won", "stuck", "lost"] | None = "stuck" if game.table.is_stuck else None
    if result:
        ending = "won" if result.won else "lost"
    return Scene(
        game.table,
        last_moves=() if game.just_undone else game.taps[-1],
        previous_table=game.previous_table,
        undone=game.just_undone,
        hint=get_hinted_move(record),
        moves=game.move_count,
        par=record.par,
        exact=record.deal.best.exact,
        ending=ending,
        show_pairs=record.is_tutorial and not result,
        selected=selected_position,
        seen=game.seen_count,
    )
