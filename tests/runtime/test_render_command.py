import random
from pathlib import Path

import pytest
from PIL import Image
from typer.testing import CliRunner

from engine.cards import PACK, shuffle_deck
from engine.decks.text import format_deck
from engine.table import Table
from engine.variants import VARIANTS
from renderer.board import render_board
from renderer.options import RenderOptions
from renderer.scene import Scene
from runtime.cli import app

from ..support import hash_pixels


@pytest.fixture(autouse=True)
def empty_working_directory(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def test_render_writes_the_same_image_as_the_bot() -> None:
    deck = shuffle_deck(2, random.Random(0))
    options = "--variant double --output out.png --theme desert --four-colour --high-contrast --teach"
    assert CliRunner().invoke(app, ["render", *options.split(), "--deck", format_deck(deck)]).exit_code == 0
    expected = render_board(
        Scene(Table.from_deck(VARIANTS["double"], deck), show_pairs=True), RenderOptions("desert", True, True)
    )
    assert hash_pixels(Path("out.png").read_bytes()) == hash_pixels(expected)


def test_render_requires_no_options() -> None:
    assert CliRunner().invoke(app, ["render"]).exit_code == 0
    with Image.open("board.png") as image:
        assert image.format == "PNG"


@pytest.mark.parametrize(
    ("options", "expected_error"),
    [
        (["--deck", "7h 1x"], "'1x' is not a card"),
        (["--deck", format_deck(PACK[1:])], "Missing: Ac"),
        (["--deck", ""], "takes 52 cards, not 0"),
        (["--output", "nowhere/board.png"], "Cannot write"),
        (["--output", "."], "Cannot write"),
    ],
)
def test_invalid_input_prints_one_line_and_writes_no_file(options: list[str], expected_error: str) -> None:
    result = CliRunner().invoke(app, ["render", *options])
    [line] = result.stderr.splitlines()
    assert expected_error in line
    assert result.exit_code == 1
    assert not list(Path().iterdir())


@pytest.mark.parametrize(("option", "valid_choice"), [("--variant", "half-open"), ("--theme", "green")])
def test_unknown_choice_is_rejected_with_the_valid_choices(option: str, valid_choice: str) -> None:
    result = CliRunner().invoke(app, ["render", option, "spider"])
    assert "'spider'" in result.stderr
    assert valid_choice in result.stderr
    assert result.exit_code == 2
    assert not list(Path().iterdir())
