import random
from copy import replace
from itertools import pairwise
from statistics import mean

import pytest
from pydantic import TypeAdapter

from engine import review as review_module
from engine.cards import shuffle_deck
from engine.coach.hints import compute_rewind
from engine.deals import Solution
from engine.game import Game, Hint, get_quick_draw_moves
from engine.moves import DRAW, make_removal
from engine.players.sampling import sample_permutations
from engine.players.sphinx import simulate_sphinx_game
from engine.players.strategies import (
    choose_careful_move,
    choose_greedy_move,
    make_random_strategy,
    simulate_game,
)
from engine.review import MAX_REPORTED_DETOURS, Review, evaluator, review_game
from engine.review.choices import MoveLocation, split_into_choices
from engine.review.evaluator import MoveEvaluator, MoveQuality
from engine.review.findings import FindingKind
from engine.solver import solve_permutations, solve_table
from engine.variants import DAILY_VARIANT

from ..support import find_winnable_deal, parametrize_variants
from .brute_force import compute_par, generate_small_games, make_game_from_ranks
from .random_play import play_random_game, shuffle_unseen_cards
from .regression_games import FIRST_MOVE_LOSS_GAME


def compute_expected_losing_tap(pars):
    return (pars.index(None) or None) if None in pars else None


def compute_expected_detours(game, pars):
    if not game.table.is_won:
        return ()
    added = (
        len(tap) + after - before for tap, (before, after) in zip(game.taps[1:], pairwise(pars), strict=True)
    )
    return tuple((tap, moves) for tap, moves in enumerate(added, 1) if moves)


def get_losing_tap(result):
    return result.losing_move and result.losing_move.location.tap_index


def get_detour_findings(result):
    return {
        (finding.location.tap_index, finding.cost)
        for finding in result.findings
        if finding.kind == FindingKind.DETOUR
    }


def get_win_probabilities(result):
    return [result.initial_win_probability, *(step.win_probability for step in result.steps)]


def assert_review_consistent(game, result):
    assert (
        game.initial_table.apply_line(result.best.line).is_won == bool(result.best.winnable)
        or game.initial_table.is_won
    )
    if game.table.is_won or result.sphinx.won or result.still_winnable or get_losing_tap(result):
        assert result.best.winnable
    mistakes = [finding.number for finding in result.findings if finding.kind == FindingKind.MISTAKE]
    assert sorted(mistakes) == result.get_move_numbers(MoveQuality.MISTAKE)
    for finding in result.findings:
        table = game.initial_table.apply_line(finding.before)
        assert table.is_legal(finding.better) and finding.better != finding.played
        assert not finding.win or (finding.win[0] == finding.better and table.apply_line(finding.win).is_won)
    if losing := result.losing_move:
        assert losing == result.findings[0]
        assert all((step.win_probability == 0) == (step.number >= losing.number) for step in result.steps)


@pytest.mark.parametrize("par_known", [False, True])
def test_proven_results_match_brute_force(par_known):
    reviews = []
    for game, pars in generate_small_games():
        result = review_game(game, solve_table(game.initial_table) if par_known else Solution())
        assert_review_consistent(game, result)
        assert result.best.winnable == (pars[0] is not None)
        assert not par_known or result.best.par == compute_par(game.initial_table)
        assert (get_losing_tap(result), result.still_winnable) == (
            compute_expected_losing_tap(pars),
            pars[-1] is not None,
        )
        expected_detours = [
            item
            for item in compute_expected_detours(game, pars)
            if result.steps[item[0] - 1].quality != MoveQuality.MISTAKE
        ]
        assert get_detour_findings(result) <= set(expected_detours) and len(
            get_detour_findings(result)
        ) == min(MAX_REPORTED_DETOURS, len(expected_detours))
        for probability, expected_par in zip(get_win_probabilities(result), pars, strict=True):
            assert 0 < probability < 1 or probability == (expected_par is not None)
        reviews.append(result)
    assert any(map(get_losing_tap, reviews)) and any(map(get_detour_findings, reviews))


@pytest.mark.parametrize("budget", [1, 5, 20])
def test_review_with_exhausted_budget_reports_only_proven_results(monkeypatch, budget):
    for module, name in [
        (review_module, "WINNABILITY_MAX_STATES"),
        (review_module, "DETOUR_MAX_STATES"),
        (evaluator, "MAX_STATES_PER_SAMPLE"),
        (evaluator, "EXACT_SEARCH_MAX_STATES"),
    ]:
        monkeypatch.setattr(module, name, budget)
    inconclusive_count = 0
    for game, pars in generate_small_games():
        result = review_game(game, Solution())
        assert_review_consistent(game, result)
        assert get_losing_tap(result) in (None, compute_expected_losing_tap(pars))
        assert result.still_winnable in (None, pars[-1] is not None)
        assert get_detour_findings(result) <= set(compute_expected_detours(game, pars))
        for probability, expected_par in zip(get_win_probabilities(result), pars, strict=True):
            assert 0 < probability < 1 or probability == (expected_par is not None)
        inconclusive_count += get_losing_tap(result) != compute_expected_losing_tap(pars) or bool(
            result.get_move_numbers(MoveQuality.UNSURE)
        )
    assert inconclusive_count


@parametrize_variants
def test_full_game_review_is_consistent_and_round_trips_through_json(variant):
    deal, rng = find_winnable_deal(variant.id), random.Random(variant.id)
    game = Game.from_deck(variant, deal.deck)
    while not (game.table.is_won or game.table.is_stuck):
        move = rng.choice(game.table.removals * 3 + game.table.legal_moves)
        game = game.play_moves(*(get_quick_draw_moves(game.table) if move == DRAW else [move]))
    result, adapter = review_game(game, deal.best), TypeAdapter(Review)
    assert_review_consistent(game, result)
    stored = adapter.validate_json(adapter.dump_json(result))
    assert stored == result and stored.steps[0].quality is result.steps[0].quality


@parametrize_variants
def test_evaluation_is_independent_of_unseen_cards(variant):
    rng = random.Random(variant.id)
    games = play_random_game(Game.from_deck(variant, find_winnable_deal(variant.id).deck), rng)[:16]
    for game, next_game in pairwise(games):
        other, move = shuffle_unseen_cards(game, rng), next_game.taps[-1][0]
        assert MoveEvaluator().evaluate_move(
            game.table, game.seen_count, move
        ) == MoveEvaluator().evaluate_move(other.table, other.seen_count, move)


def test_evaluation_is_independent_of_card_revealed_by_last_pass_draw():
    # The 4 is the 9's partner. A Q would bury it permanently, and a K would not.
    one, other = (
        make_game_from_ranks([9, 4, *rest, 1], pyramids=(1,), passes=1).play_moves(DRAW)
        for rest in ([12, 13], [13, 12])
    )
    assert MoveEvaluator().evaluate_move(one.table, one.seen_count, DRAW) == MoveEvaluator().evaluate_move(
        other.table, other.seen_count, DRAW
    )


def test_visible_partner_shortage_is_a_mistake_even_after_rewind():
    #  8
    # 8 5   and the stock is 5, A, Q
    game = (
        make_game_from_ranks([8, 8, 5, 5, 1, 12], pyramids=(2,))
        .play_moves(DRAW)
        .undo_tap()
        .play_moves(DRAW)
        .play_moves(make_removal(1, 3))
    )
    [finding] = review_game(game, Solution()).findings
    assert (finding.number, finding.location, finding.fatal, finding.kind) == (
        3,
        MoveLocation(2, 0),
        True,
        FindingKind.MISTAKE,
    )
    rewound_game = game.apply_action(compute_rewind(game))
    result = review_game(rewound_game.play_moves(*rewound_game.known_win), Solution())
    assert result.findings[0] == replace(finding, location=None) and not result.losing_move
    assert result.get_move_numbers(MoveQuality.MISTAKE) == [3]


def test_bad_luck_and_mistake_findings_hold_under_independent_samples():
    rng, kinds = random.Random(0), set()
    for _ in range(150):
        table = make_game_from_ranks(rng.sample([1, 12, 2, 11] * 3, 12), pyramids=(3,), passes=1).table
        game = rng.choice(
            [
                simulate_sphinx_game(table.variant, table.deck),
                simulate_game(Game.from_deck(table.variant, table.deck), choose_greedy_move),
            ]
        )
        if finding := review_game(game, Solution()).losing_move:
            table = game.initial_table.apply_line(finding.before)
            orders = sample_permutations(table.deck, table.shown_count, 400, "other")
            wins = {
                move: solve_permutations(table.apply_move(move), orders, 999).count(True)
                for move in table.legal_moves
            }
            if finding.kind == FindingKind.BAD_LUCK:
                assert max(wins.values()) - wins[finding.played] < 0.08 * 400
            if finding.kind == FindingKind.MISTAKE:
                assert max(wins.values()) > wins[finding.played]
            kinds.add(finding.kind)
    assert kinds >= {FindingKind.BAD_LUCK, FindingKind.MISTAKE}


def test_multi_draw_tap_is_evaluated_at_the_losing_draw():
    #  A
    # 6 7   and the stock is 3, Q, 10, with one redeal left
    game = make_game_from_ranks([1, 6, 7, 3, 12, 10], pyramids=(2,), passes=2).play_moves(DRAW, DRAW, DRAW)
    game = game.play_moves(game.table.stock_move).play_moves(DRAW, DRAW, DRAW)
    finding = review_game(game, Solution()).losing_move
    assert (finding.number, finding.location, finding.kind, finding.better) == (
        7,
        MoveLocation(3, 2),
        FindingKind.MISTAKE,
        make_removal(1, 2),
    )


def test_forced_draws_and_automatic_kings_are_not_choices():
    game = make_game_from_ranks([1, 13, 3, 12, 10], pyramids=(1,), automatic_kings=True).play_moves(
        DRAW, DRAW, DRAW, DRAW
    )
    split, locations = split_into_choices(game)
    assert split.line == game.line and locations[1:] == [MoveLocation(1, 0), MoveLocation(1, 3)]


def test_hinted_moves_are_classified_as_hinted():
    deal = find_winnable_deal("tuts-tomb")
    game = Game.from_deck(deal.variant, deal.deck, deal.best.line)
    while not game.table.is_won:
        game = game.apply_action(Hint(game.known_win)).play_moves(game.known_win[0])
    result = review_game(game, deal.best)
    assert {step.quality for step in result.steps} == {MoveQuality.HINTED} and not result.findings


def test_move_that_ignores_a_hint_is_evaluated_normally():
    game = make_game_from_ranks([8, 8, 5, 5], pyramids=(2,)).play_moves(DRAW)
    game = game.apply_action(Hint(solve_table(game.table).line)).play_moves(make_removal(1, 3))
    assert review_game(game, Solution()).steps[-1].quality == MoveQuality.MISTAKE


def test_fair_deal_review_omits_sphinx_result():
    assert review_game(FIRST_MOVE_LOSS_GAME, Solution(), fair=True).sphinx is None


def test_move_accuracy_increases_with_strategy_strength():
    rng, accuracies = random.Random(0), [[], [], []]
    while len(accuracies[0]) < 12:
        game = Game.from_deck(DAILY_VARIANT, shuffle_deck(1, rng))
        if (best := solve_table(game.initial_table, shortest=False)).winnable:
            casual = rng.choice([choose_greedy_move, make_random_strategy(rng)])
            played = (
                simulate_game(game, casual),
                simulate_game(game, choose_careful_move),
                simulate_sphinx_game(DAILY_VARIANT, game.table.deck),
            )
            for strategy_accuracies, item in zip(accuracies, played, strict=True):
                result = review_game(item, best, fair=True)
                if choice_count := len(result.get_move_numbers(MoveQuality.GOOD, MoveQuality.MISTAKE)):
                    strategy_accuracies.append(len(result.get_move_numbers(MoveQuality.GOOD)) / choice_count)
    assert all(mean(low) < mean(high) for low, high in pairwise(accuracies))
