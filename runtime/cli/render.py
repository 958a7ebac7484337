"""`pyramid render`."""

from pathlib import Path
from typing import Annotated

import typer

from engine.cards import shuffle_deck
from engine.decks.text import InvalidDeckError, parse_deck
from engine.game import Game
from engine.variants import DEFAULT_VARIANT, VARIANTS
from renderer.options import DEFAULT_THEME, THEMES, RenderOptions
from renderer.scene import Scene

from .errors import exit_on_error
from .options import VariantOption, build_choice_option


class RenderError(Exception):
    """An invalid deck or an unwritable output path."""


def render_deal(
    variant: VariantOption = DEFAULT_VARIANT.id,
    deck: Annotated[
        str | None, typer.Option(help="Cards, as in '6d 5h Ah Ts ...'. Default: a shuffle.")
    ] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The PNG to write.")] = Path("board.png"),
    theme: Annotated[str, build_choice_option(THEMES)] = DEFAULT_THEME,
    four_colour: Annotated[bool, typer.Option("--four-colour", help="A colour for each suit.")] = False,
    high_contrast: Annotated[bool, typer.Option("--high-contrast", help="Darker felt and ink.")] = False,
    teach: Annotated[bool, typer.Option("--teach", help="Show the pairs, as for a newcomer.")] = False,
) -> None:
    """Write the first board of a game to a PNG, as the bot draws it."""
    from renderer.board import render_board
    from services.game_start.deck_errors import format_deck_error

    with exit_on_error(RenderError):
        rules = VARIANTS[variant]
        try:
            game = Game.from_deck(
                rules, shuffle_deck(rules.packs) if deck is None else parse_deck(deck, rules)
            )
        except InvalidDeckError as error:
            raise RenderError(format_deck_error(error)) from None
        table = game.table
        scene = Scene(
            table,
            game.taps[-1],
            moves=game.move_count,
            ending="stuck" if table.is_stuck else None,
            show_pairs=teach,
        )
        try:
            output.write_bytes(render_board(scene, RenderOptions(theme, four_colour, high_contrast)))
        except OSError as error:
            raise RenderError(f"Cannot write {output}: {error.strerror}. Choose another --output.") from None
    typer.echo(f"Wrote {output}", err=True)
