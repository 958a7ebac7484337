"""Baseline bots for the latency benchmarks. All store their games in memory and show the same buttons.

usual   renders each board with the baseline renderer, and builds its buttons with `discord.ui`
floor   the same, but sends one pre-rendered image
bare    has no game state, and responds to every tap with one prebuilt message
"""

import io
import os
from dataclasses import dataclass
from functools import cache
from itertools import batched
from typing import Any, Literal

import discord
import typer
from discord import ButtonStyle, app_commands, ui

from bot.board.card_buttons import SELECTED_STYLE
from bot.ui.components import (
    MAX_BUTTONS_PER_ROW,
    ExistingAttachment,
    MessagePayload,
    NewAttachment,
    get_image_attachment_id,
)
from engine.cards import PACK
from engine.decks.text import parse_deck
from engine.game import Game
from engine.moves import make_removal
from engine.variants import DEFAULT_VARIANT, VARIANTS
from renderer.board import render_board
from renderer.options import RenderOptions
from renderer.sample import build_sample_scene
from renderer.text.names import get_card_label

from .baseline_renderer import render_baseline_image

BaselineKind = Literal["usual", "floor", "bare"]
BOARD_FILENAME = "board.png"


@dataclass
class GameSession:
    game: Game
    selected_position: int | None = None

    def handle_tap(self, button: str) -> bool:
        """Handle a tap on `button`, and return whether it made a move."""
        table, selected, self.selected_position = self.game.table, self.selected_position, None
        if not button.isdigit():
            move = table.stock_move
        elif table.is_king(int(button)):
            move = make_removal(int(button))
        elif selected in table.get_partners(int(button)):
            move = make_removal(selected, int(button))
        else:
            self.selected_position = int(button)
            return False
        self.game = self.game.play_moves(move)
        return True

    def build_card_button(self, position: int) -> ui.Button[ui.LayoutView]:
        style = SELECTED_STYLE if position == self.selected_position else ButtonStyle.secondary
        label = get_card_label(self.game.table, position)
        return ui.Button(label=label, custom_id=str(position), style=style)

    def build_view(self) -> ui.LayoutView:
        table = self.game.table
        cards = [self.build_card_button(position) for position in table.playable_positions]
        stock_label = (
            f"Draw ({len(table.stock)})" if table.stock else f"Redeal ({table.remaining_redeal_count})"
        )
        controls = [
            ui.Button(label=name, custom_id=name) for name in (stock_label, "Undo", "Hint", "Give up")
        ]
        rows = [*batched(cards, MAX_BUTTONS_PER_ROW, strict=False), controls]
        view = ui.LayoutView(timeout=None)
        view.add_item(ui.MediaGallery(discord.MediaGalleryItem(f"attachment://{BOARD_FILENAME}")))
        view.add_item(ui.TextDisplay(f"Moves: {self.game.move_count}"))
        for row in rows:
            view.add_item(ui.ActionRow(*row))
        view.stop()
        return view


@cache
def get_static_image() -> bytes:
    return render_board(build_sample_scene(DEFAULT_VARIANT), RenderOptions())


@cache
def get_static_payload() -> MessagePayload:
    components = GameSession(Game.from_deck(DEFAULT_VARIANT, PACK)).build_view().children
    return MessagePayload(components, (NewAttachment(BOARD_FILENAME, get_static_image()),))


class BaselineBot(discord.Client):
    def __init__(self, kind: BaselineKind) -> None:
        super().__init__(intents=discord.Intents.none(), max_messages=None)
        self.kind, self.sessions = kind, dict[int, GameSession]()

    async def setup_hook(self) -> None:
        tree, group = app_commands.CommandTree(self), app_commands.Group(name="pyramid", description="Play")

        @group.command()
        async def play(
            interaction: discord.Interaction, deck: str, variant: str = DEFAULT_VARIANT.id
        ) -> None:
            selected_variant = VARIANTS[variant]
            session = self.sessions[interaction.user.id] = GameSession(
                Game.from_deck(selected_variant, parse_deck(deck, selected_variant))
            )
            await interaction.response.send_message(
                view=session.build_view(), file=self.render_attachment(session)
            )

        tree.add_command(group)
        await tree.sync()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await interaction.response.edit_message(**self.build_response(interaction))

    def build_response(self, interaction: discord.Interaction) -> dict[str, Any]:
        if self.kind == "bare":
            return get_static_payload().to_edit_kwargs()
        session = self.sessions[interaction.user.id]
        moved = session.handle_tap(interaction.custom_id)
        file = (
            self.render_attachment(session)
            if moved
            else ExistingAttachment(BOARD_FILENAME, get_image_attachment_id(interaction.message))
        )
        return {"view": session.build_view(), "attachments": [file]}

    def render_attachment(self, session: GameSession) -> discord.File:
        image = render_baseline_image(session.game.table) if self.kind == "usual" else get_static_image()
        return discord.File(io.BytesIO(image), BOARD_FILENAME)


def main(kind: BaselineKind) -> None:
    BaselineBot(kind).run(os.environ["DISCORD_TOKEN"])


if __name__ == "__main__":
    typer.run(main)
