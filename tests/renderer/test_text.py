import random
import re
from collections.abc import Iterator
from copy import replace
from itertools import islice

import pytest

from engine.cards import PACK
from engine.game import Game
from engine.moves import DRAW, REDEAL, Line, Move, make_removal
from engine.table import Table
from engine.variants import DAILY_VARIANT, DEFAULT_VARIANT, VARIANTS, Variant
from renderer.sample import build_sample_scene
from renderer.scene import Scene
from renderer.text.board import describe_last_tap, format_instruction, render_alt_text, render_text_board
from renderer.text.names import get_card_label, sort_playable_positions
from tests.playout import build_scene_from_game, iter_random_playout

from ..support import parametrize_variants
from .scenes import build_seeded_scenes, iter_dense_scenes


def deal_sorted_deck(variant_id: str) -> Table:
    """Deal an unshuffled deck: clubs from the ace at the apex, then diamonds, hearts and spades."""
    variant = VARIANTS[variant_id]
    return Table.from_deck(variant, PACK * variant.packs)


def get_playable_labels(table: Table) -> list[str]:
    return [get_card_label(table, position) for position in sort_playable_positions(table)]


def parse_playable_labels(text: str) -> list[str]:
    return [label for match in re.findall(r"Playable: ([^.]*)\.", text) for label in match.split(", ")]


def test_alt_text_matches_the_expected_text() -> None:
    table = deal_sorted_deck("standard").apply_line((make_removal(25), DRAW))
    scene = Scene(
        table.apply_move(DRAW),
        (DRAW,),
        previous_table=table,
        hint=make_removal(21, 29),
        moves=3,
        par=40,
        exact=False,
    )
    assert render_alt_text(scene) == (
        "Drew 4♥. Hint: Remove 9♦ and 4♥ waste. Playable: 9♦, 10♦, J♦, Q♦, A♥, 2♥, 4♥ waste. "
        "Waste, top first: 4♥ 3♥. Stock: 22. Pass 1 of 1. "
        "Moves: 3, best known 40. Standard: 27 cards to clear. "
        "Row 1: A♣. Row 2: 2♣ 3♣. Row 3: 4♣ 5♣ 6♣. Row 4: 7♣ 8♣ 9♣ 10♣. Row 5: J♣ Q♣ K♣ A♦ 2♦. "
        "Row 6: 3♦ 4♦ 5♦ 6♦ 7♦ 8♦. Row 7: 9♦ 10♦ J♦ Q♦ gap A♥ 2♥. "
        "Nearly free: 3♦ after 9♦ and 10♦, 4♦ after 10♦ and J♦, 5♦ after J♦ and Q♦, 6♦ after Q♦, "
        "7♦ after A♥, 8♦ after A♥ and 2♥."
    )


def test_cover_rule_is_included_only_after_the_deal() -> None:
    deck = PACK[::-1][:27] + PACK[12:13] + PACK[:12] + PACK[13:25]  # a King is removed automatically
    boards = [
        render_text_board(scene)
        for scene in iter_dense_scenes(Game.from_deck(DAILY_VARIANT, deck), random.Random(0), 9)
    ]
    assert boards[0].startswith("Removed K")
    assert [index for index, board in enumerate(boards) if "Card n is under" in board] == [0]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"ending": "won"}, "You won."),
        ({"ending": "lost"}, "Game lost."),
        ({"ending": "stuck"}, "No moves left: no draw or redeal can bring a pair."),
        ({"undone": True, "last_moves": (DRAW,)}, "Move undone. Playable"),
        ({"hint": REDEAL}, "Hint: Redeal."),
        ({"selected": 21}, "Selected: 9♦."),
        ({"played": DRAW, "hint": make_removal(25)}, "Move made: Draw. Better: Remove K♦."),
        ({"sample": build_sample_scene(DEFAULT_VARIANT).sample}, "This board is an example."),
    ],
)
def test_alt_text_starts_with_the_status(changes: dict[str, object], expected: str) -> None:
    assert render_alt_text(replace(Scene(deal_sorted_deck("standard")), **changes)).startswith(expected)


def test_labels_include_the_pile_name() -> None:
    assert get_playable_labels(deal_sorted_deck("open-stock").apply_move(DRAW))[-3:] == [
        "2♥",
        "4♥ stock",
        "3♥ waste",
    ]
    assert get_playable_labels(deal_sorted_deck("apophis").apply_move(DRAW))[-3:] == [
        "3♥ waste 1",
        "4♥ waste 2",
        "5♥ waste 3",
    ]


def test_duplicate_cards_are_labelled_by_horizontal_position() -> None:
    table = deal_sorted_deck("double")
    deck = list(table.deck)
    deck[35] = deck[36]  # the right end of the eighth row, and the left end of the ninth
    table = replace(table, deck=tuple(deck), pyramid=(1 << 43) - 1)
    assert [get_card_label(table, card) for card in table.playable_positions[:3]] == [
        "J♥ right",
        "J♥ left",
        "Q♥",
    ]


@pytest.mark.parametrize(
    ("variant_id", "moves", "expected"),
    [
        ("standard", (), ""),
        ("open-stock", (make_removal(22, 28),), "Removed 10♦ + 3♥."),
        ("standard", (DRAW,) * 3, "Drew 3♥ 4♥ 5♥."),
        ("standard", (make_removal(24, 26), DRAW, DRAW), "Removed Q♦ + A♥. Drew 3♥ 4♥."),
        ("three-pass", (DRAW,) * 12, "Drew 3♥ 4♥ 5♥ 6♥ 7♥ 8♥ 9♥ 10♥ J♥ Q♥ K♥. Removed K♥. Drew A♠."),
        ("standard", (DRAW,) * 13, "Drew 13 cards."),
        ("tuts-tomb", (DRAW,), "Drew 3♥ 4♥ 5♥."),
        ("apophis", (DRAW,) * 2, "Drew 3♥ 4♥ 5♥ 6♥ 7♥ 8♥."),
    ],
)
def test_last_tap_description_lists_its_moves(variant_id: str, moves: Line, expected: str) -> None:
    game = Game.from_deck(VARIANTS[variant_id], PACK).play_moves(*moves)
    assert describe_last_tap(build_scene_from_game(game)) == expected


@pytest.mark.parametrize(
    ("variant_id", "expected"),
    [
        ("half-open", "Drew Q♠ K♠. Redealt. Drew K♠."),
        ("three-pass", "Drew Q♠ K♠. Removed K♠. Redealt. Drew 3♥."),
        ("tuts-tomb", "Drew 9♠ 10♠ J♠ Q♠ K♠. Redealt. Drew 3♥ 4♥ 5♥."),
        ("apophis", "Drew 9♠ 10♠ J♠ Q♠ K♠. Redealt. Drew 3♥ 6♥ 9♥."),
    ],
)
def test_last_tap_description_includes_a_redeal(variant_id: str, expected: str) -> None:
    """Deal one card fewer than a pack, so that the last draw of three is incomplete."""
    variant = VARIANTS[variant_id]
    game = Game.from_deck(variant, PACK[:40] + PACK[41:])
    while len(game.table.stock) > 2 * variant.draw:
        game = game.play_moves(DRAW)
    assert describe_last_tap(build_scene_from_game(game.play_moves(DRAW, DRAW, REDEAL, DRAW))) == expected


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        (DRAW, "Draw."),
        (REDEAL, "Redeal."),
        (make_removal(25), "Remove K♦."),
        (make_removal(22, 28), "Remove 10♦ and 3♥ stock."),
    ],
)
def test_instruction_is_formatted_as_a_sentence(move: Move, expected: str) -> None:
    assert format_instruction(deal_sorted_deck("open-stock"), move) == expected


def parse_card_names(text: str) -> list[str]:
    return re.findall(r"(?:10|\w)[♣♦♥♠]", text)


def iter_game_states(variant: Variant, seed_count: int = 4, max_taps: int = 70) -> Iterator[Game]:
    for rng in map(random.Random, range(seed_count)):
        yield from islice(iter_random_playout(variant, rng), max_taps)


@pytest.mark.parametrize("variant_id", ["half-open", "standard", "pharaohs"])
def test_nearly_free_cards_are_those_blocked_only_by_playable_cards(variant_id: str) -> None:
    for table in (game.table for game in iter_game_states(VARIANTS[variant_id])):
        positions = {str(card): position for position, card in enumerate(table.deck)}

        def get_freed_positions(*removed: int, table: Table = table) -> set[int]:
            remaining = table.pyramid & ~sum(1 << position for position in removed)
            return set(replace(table, pyramid=remaining).playable_positions) - set(table.playable_positions)

        entries = re.findall(r"(\S+) after ([^,.]+)", render_text_board(Scene(table)))
        assert {positions[card] for card, _ in entries} == get_freed_positions(*table.playable_positions)
        for card, condition in entries:
            covers = [positions[cover] for cover in parse_card_names(condition)]
            assert positions[card] in get_freed_positions(*covers)
            assert all(
                (positions[card] in get_freed_positions(cover)) != (" and " in condition) for cover in covers
            )


@parametrize_variants
def test_text_fits_its_limit_and_lists_every_card_and_button(variant: Variant) -> None:
    for scene in (scene for seed in range(6) for scene in build_seeded_scenes(variant, seed)):
        table, buttons = scene.table, get_playable_labels(scene.table)
        assert len(set(buttons)) == len(buttons)
        in_pyramid = [str(table.deck[p]) for p in range(len(variant.coordinates)) if table.pyramid >> p & 1]
        for text, max_length in ((render_alt_text(scene), 1024), (render_text_board(scene), 2000)):
            assert len(text) <= max_length
            assert table.is_won or parse_playable_labels(text) == buttons
            rows = " ".join(re.findall(r"[Rr]ow \d: ([^.]*)\.", text)).split()
            assert [card for card in rows if card not in ("gap", "empty")] == in_pyramid


def test_empty_row_above_other_cards_keeps_its_number():
    table = Table.from_deck(VARIANTS["half-open"], PACK)
    text = render_text_board(Scene(replace(table, pyramid=0b111_00_1)))
    assert re.findall(r"Row \d: .*", text) == ["Row 1: A♣.", "Row 2: empty.", "Row 3: 4♣ 5♣ 6♣."]
