import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.cards import PACK, shuffle_deck
from engine.game import Game, PlayAction, get_quick_draw_moves
from engine.moves import DRAW, REDEAL, IllegalMoveError, Move, make_removal
from engine.table import Table
from engine.variants import VARIANTS, Variant

from ..support import build_deck, choose_random_action, parametrize_variants

SEEDS = st.integers(0, 2**32)


def make_game(variant_id, **cards):
    return Game.from_deck(VARIANTS[variant_id], build_deck(**cards))


def format_playable_cards(table):
    return " ".join(table.deck[position].code for position in table.playable_positions)


def remove_cards(game, codes):
    positions = {game.table.deck[position].code: position for position in range(52)}
    return game.play_moves(make_removal(*(positions[code] for code in codes.split())))


def iter_random_games(variant, seed):
    """Yield each state of a `variant` game played with random actions from `seed`."""
    rng = random.Random(seed)
    game = Game.from_deck(variant, shuffle_deck(variant.packs, rng))
    for _ in range(120):
        yield game
        if (action := choose_random_action(game, rng)) is None:
            return
        game = game.apply_action(action)


BOTTOM_ROWS = {"above": "  Kc  5d  2c  2d  2h  2s", "base": "6d  7c  8h  3c  3d  3h  3s"}


def test_card_is_playable_only_when_both_covers_are_removed():
    game = remove_cards(make_game("standard", **BOTTOM_ROWS), "6d 7c")
    assert format_playable_cards(game.table) == "Kc 8h 3c 3d 3h 3s"
    with pytest.raises(IllegalMoveError):
        remove_cards(game, "5d 8h")


def test_half_covered_card_can_pair_with_its_remaining_cover():
    game = remove_cards(make_game("half-open", **BOTTOM_ROWS), "6d 7c")
    assert format_playable_cards(game.table) == "Kc 5d 8h 3c 3d 3h 3s"
    assert format_playable_cards(remove_cards(game, "5d 8h").table).endswith(" Kc 2c 3c 3d 3h 3s")


@pytest.mark.parametrize("variant_id", ["half-open", "standard"])
def test_covered_king_cannot_be_removed(variant_id):
    with pytest.raises(IllegalMoveError):
        remove_cards(make_game(variant_id, **BOTTOM_ROWS), "Kc")


def test_automatic_kings_count_as_moves_and_revert_with_one_undo():
    start = make_game("three-pass", **BOTTOM_ROWS, stock="Kh 9c")
    game = remove_cards(start, "6d 7c")
    assert (format_playable_cards(game.table), game.move_count) == ("8h 3c 3d 3h 3s", 2)
    assert game.undo_tap().table == start.table
    assert (format_playable_cards(game.play_moves(DRAW).table), game.play_moves(DRAW).move_count) == (
        "8h 3c 3d 3h 3s",
        4,
    )


def test_automatic_kings_of_initial_deal_cannot_be_undone():
    game = make_game("three-pass", above="Kc 2c 2d 2h 2s 4c", base="Kd Kh 3c 3d 3h 3s 4d")
    assert (format_playable_cards(game.table), game.move_count, game.can_undo) == ("3c 3d 3h 3s 4d", 3, False)


def test_open_stock_pairs_with_waste():
    game = make_game("open-stock", **BOTTOM_ROWS, stock="4c 9c Jc").play_moves(DRAW)
    assert format_playable_cards(game.table).endswith("3s 9c 4c")
    assert format_playable_cards(remove_cards(game, "4c 9c").table).endswith("3s Jc")


@pytest.mark.parametrize(
    ("variant_id", "wastes", "second_pass"),
    [
        ("standard", ((28, 29),), None),
        ("open-stock", ((28, 29),), tuple(range(28, 52))),
        ("half-open", ((28, 29),), tuple(range(51, 27, -1))),
        ("tuts-tomb", ((28, 29, 30, 31, 32, 33),), tuple(range(28, 52))),
        (
            "apophis",
            ((28, 31), (29, 32), (30, 33)),
            (*range(28, 52, 3), *range(29, 52, 3), *range(30, 52, 3)),
        ),
    ],
)
def test_draw_and_redeal_order(variant_id, wastes, second_pass):
    table = Table.from_deck(VARIANTS[variant_id], PACK).apply_line((DRAW, DRAW))
    assert table.wastes == wastes
    assert not table.is_legal(REDEAL)
    while table.stock:
        table = table.apply_move(DRAW)
    assert (table.apply_move(REDEAL).stock if table.stock_move else None) == second_pass


@pytest.mark.parametrize(
    ("variant_id", "redeals"), [("half-open", 1), ("classic", 2), ("pharaohs", 0), ("tuts-tomb", 20)]
)
def test_redeal_count_is_limited_by_passes(variant_id, redeals):
    table = Table.from_deck(VARIANTS[variant_id], PACK)
    while table.stock_move and table.redeals < 20:
        table = table.apply_move(table.stock_move)
    assert table.redeals == redeals


def test_empty_waste_cannot_be_redealt():
    assert Table(VARIANTS["classic"], PACK, pyramid=1, stock=(), wastes=((),)).legal_moves == ()


def test_clearing_the_pyramid_wins_unless_clear_all_is_set():
    assert Table(VARIANTS["open-stock"], PACK, 0, (30,), ((),)).is_won
    assert not Table(VARIANTS["classic"], PACK, 0, (30,), ((),)).is_won


def test_three_pyramids_are_dealt_sequentially():
    assert Table.from_deck(VARIANTS["pharaohs"], PACK).playable_positions == (
        *range(21, 28),
        *range(43, 49),
        50,
        51,
    )


def test_table_is_stuck_only_if_no_stock_moves_lead_to_a_removal():
    ace, two, queen = 0, 40, 50  # positions in an unshuffled pack

    def is_table_stuck(variant_id, stock, waste):
        return Table(VARIANTS[variant_id], PACK, 1 << ace, stock, (waste,)).is_stuck

    assert not is_table_stuck("standard", (two, queen), ())
    assert is_table_stuck("standard", (two,), (queen, two + 1))
    assert not is_table_stuck("three-pass", (two,), (queen, two + 1))
    # The Queen is never third in a draw, in any pass.
    assert is_table_stuck("tuts-tomb", (queen, two, two + 1), ())


@parametrize_variants
@given(seed=st.integers())
def test_quick_draw_makes_exactly_the_forced_moves(variant, seed):
    for game in iter_random_games(variant, seed):
        table, turns = game.table, get_quick_draw_moves(game.table)
        assert bool(turns) == bool(table.stock_move and not table.is_won and not table.is_stuck)
        for index, turn in enumerate(turns):
            assert not index or table.legal_moves == (turn,)
            table, _kings = table.apply_move(turn).apply_automatic_moves()
        assert table.removals or table.is_stuck or table.is_won


def test_custom_variant_needs_no_code_change():
    table = Table.from_deck(Variant("twins", pyramids=(3, 3), draw=2, wastes=2), PACK).apply_move(DRAW)
    assert table.playable_positions == (3, 4, 5, 9, 10, 11, 12, 13)


@parametrize_variants
@settings(max_examples=10)
@given(SEEDS)
def test_cards_are_conserved(variant, seed):
    for game in iter_random_games(variant, seed):
        table = game.table
        pyramid = [position for position in range(len(table.deck)) if table.pyramid >> position & 1]
        all_positions = [*pyramid, *table.stock, *sum(table.wastes, ()), *table.discard]
        assert sorted(all_positions) == list(range(variant.deck_size))


@parametrize_variants
@settings(max_examples=5)
@given(SEEDS)
def test_illegal_moves_raise(variant, seed):
    rng = random.Random(seed)
    for game in iter_random_games(variant, seed):
        cards = [*game.table.playable_positions, *rng.sample(range(variant.deck_size), 3)]
        candidates = [
            DRAW,
            REDEAL,
            Move("remove"),
            *(make_removal(*rng.choices(cards, k=rng.randint(1, 3))) for _ in range(20)),
        ]
        for move in set(candidates) - set(game.table.legal_moves):
            with pytest.raises(IllegalMoveError):
                game.play_moves(move)


@parametrize_variants
@settings(max_examples=5)
@given(SEEDS)
def test_undo_restores_the_table(variant, seed):
    for game in iter_random_games(variant, seed):
        for move in game.table.legal_moves:
            played = game.apply_action(PlayAction((move,)))
            if not played.table.is_won:
                assert (played.undo_tap().table, played.undo_tap().move_count) == (
                    game.table,
                    played.move_count,
                )


def test_a_quick_draw_stops_when_an_automatic_king_leaves_the_game_lost():
    ace, king, twos = 0, 51, (14, 27, 40)
    table = Table(VARIANTS["three-pass"], PACK, 1 << ace, (king, *twos), ((),))
    assert get_quick_draw_moves(table) == (DRAW,)
