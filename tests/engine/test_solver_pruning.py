"""Every pruning rule of the search, compared with an unpruned brute-force search."""

import random
from copy import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.cards import shuffle_deck
from engine.solver import search, solve_permutations, solve_table
from engine.solver.relaxation import relax_table
from engine.table import Table

from ..support import parametrize_variants
from .brute_force import (
    apply_random_moves,
    compute_par,
    make_game_from_ranks,
    make_random_variant,
    make_small_table,
    shrink_variant,
)


def assert_matches_brute_force(table: Table) -> None:
    expected = compute_par(table)
    with pytest.MonkeyPatch.context() as patch:
        # Such narrow sweeps find long wins, so par depends on the pruning and on the proof of exactness.
        patch.setattr(search, "INITIAL_BEAM_WIDTH", 1)
        result = solve_table(table)
    assert (result.winnable, result.par, result.exact) == (
        expected is not None,
        expected,
        expected is not None,
    )
    assert table.apply_line(result.line).is_won == result.winnable
    assert solve_permutations(table, [()], budget=20_000) == [result.winnable]
    if result.winnable:
        assert solve_table(relax_table(table), shortest=False).winnable


@settings(max_examples=700, deadline=None)
@given(st.integers(min_value=0).map(random.Random), st.sampled_from([0, 0, 3, 8]))
def test_random_variants_match_brute_force(rng, moves):
    assert_matches_brute_force(
        apply_random_moves(make_small_table(make_random_variant(rng), rng), moves, rng)
    )


def test_probe_of_sampled_orders_matches_brute_force():
    rng = random.Random(0)
    for _ in range(200):
        before = apply_random_moves(make_small_table(make_random_variant(rng), rng, max_stock_size=6), 2, rng)
        # The move may turn up one of the cards that are reordered.
        table, seen = apply_random_moves(before, 1, rng), before.shown_count
        orders = [rng.sample(table.deck[seen:], len(table.deck) - seen) for _ in range(3)]
        expected = [
            compute_par(replace(table, deck=(*table.deck[:seen], *order))) is not None for order in orders
        ]
        ranks = [[card.rank for card in order] for order in orders]
        assert solve_permutations(table, ranks, budget=20_000) == expected
        low_budget_results = solve_permutations(table, ranks, budget=4)
        assert all(result in (None, won) for result, won in zip(low_budget_results, expected, strict=True))


@parametrize_variants
def test_released_variants_match_brute_force_on_small_tables(variant):
    rng = random.Random(variant.id)
    for _ in range(40):
        assert_matches_brute_force(
            make_small_table(shrink_variant(variant), rng, max_stock_size=9 if variant.draw else 0)
        )


@parametrize_variants
def test_endgames_of_full_deals_match_brute_force(variant):
    rng, checked_count = random.Random(variant.id), 0
    while checked_count < 4:
        table = Table.from_deck(variant, shuffle_deck(variant.packs, rng))
        if line := solve_table(table, shortest=False).line:
            while table.pyramid.bit_count() > 4 or (variant.clear_all and len(line) > 7):
                table, line = table.apply_move(line[0]), line[1:]
            assert_matches_brute_force(table)
            checked_count += 1


@pytest.mark.parametrize(
    ("rules", "ranks"),
    [
        pytest.param(
            {"pyramids": (4,), "passes": 2, "draw": 3},
            [4, 9, 2, 4, 9, 4, 2, 11, 10, 9, 11, 9, 4, 4, 9, 3],
            id="a state with fewer redeals left dominates nothing",
        ),
        pytest.param(
            {"pyramids": (4,), "passes": 2, "reversed_redeal": True},
            [7, 2, 4, 1, 12, 7, 6, 9, 12, 11, 1, 11, 9, 2, 1, 6, 12, 12, 4, 1],
            id="an extra pair can shorten a reversed pass",
        ),
        pytest.param(
            {"pyramids": (2, 2), "draw": 2, "wastes": 2, "passes": None, "clear_all": True},
            [9, 9, 6, 6, 6, 4, 7, 7, 7, 7, 6, 4],
            id="wastes that a removal left uneven never recur",
        ),
        pytest.param(
            {"pyramids": (1, 1, 1), "automatic_kings": True, "draw": 2},
            [1, 12, 1, 13, 12],
            id="winning on the waste saves the automatic King beneath",
        ),
    ],
)
def test_pruning_edge_cases_match_brute_force(rules, ranks):
    assert_matches_brute_force(make_game_from_ranks(ranks, **rules).initial_table)
