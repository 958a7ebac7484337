"""Loss explanations on the board, after a rewind, in the review and in a puzzle."""

import random
import re
from dataclasses import replace

import pytest

from benchmarks.harness.simulation import generate_deal
from bot.board import explanations
from bot.board.puzzle import build_puzzle_scene, format_puzzle_status
from bot.views.review_finding import explain_finding
from data.notation import parse_move_sequence
from domain.modes import PUZZLE_MODE
from domain.puzzles import TUTORIAL_PUZZLES
from domain.scoring_status import finalize_result
from engine.coach.hints import compute_hint, compute_rewind, prove_loss
from engine.coach.loss_reasons import find_loss_reason, select_simplest_win
from engine.decks.text import parse_cards
from engine.game import Game
from engine.grades import Grade
from engine.moves import DRAW
from engine.players.strategies import (
    choose_careful_move,
    choose_draw_first_move,
    make_random_strategy,
    mix_strategies,
)
from engine.puzzles.search import get_puzzle_search, is_lost
from engine.review import review_game
from engine.table import Table
from engine.variants import VARIANTS
from renderer.scene import Scene
from renderer.text.reasons import explain_losing_move

from ..engine.puzzle_factory import make_puzzle
from ..engine.reason_checker import CARD_PATTERN, ExplanationChecker, is_winnable
from ..support import find_winnable_deal, parametrize_variants
from .boards import build_cached_game, update_cached_game

DRAW_TWICE_PUZZLE = "2s 3s 3c Td 3h 8c 8s 5h Ts 7d 5s Js Tc 3d 6c Th"  # its second draw loses


def iter_lost_games(variant_id, deal_count):
    """Yield (deal, game) for playouts of `deal_count` deals that are known lost, with the loss proof."""
    for seed in range(deal_count):
        rng, variant = random.Random(seed), VARIANTS[variant_id]
        is_arranged = variant.either_cover  # its plain shuffles are almost never lost
        deal = (
            generate_deal(variant, rng, Grade.HARD) if is_arranged else find_winnable_deal(variant_id, seed)
        )
        for strategy in (
            choose_careful_move,
            make_random_strategy(rng),
            mix_strategies(choose_careful_move, choose_draw_first_move, 0.3, rng),
        ):
            game = Game.from_deck(deal.variant, deal.deck)
            while not (game.is_known_lost or game.table.is_won or len(game.taps) > 300):
                game = game.play_moves(strategy(game))
            if game.is_known_lost:
                yield deal, game.apply_action(prove_loss(game))


def format_move_name(table, move):
    return " + ".join(str(table.deck[card]) for card in move.positions) or move.kind.title()


def assert_highlights_match_text(scene, move, text):
    marked = {*scene.highlighted, *move.positions, *(scene.hint.positions if scene.hint else ())}
    assert scene.played == move
    assert {str(scene.table.deck[card]) for card in marked} == set(re.findall(CARD_PATTERN, text))


def verify_loss_explanations(deal, game):
    """Assert that the board and the review of `game` agree, and return the review's claim kinds."""
    tables, explanation = game.tables, explanations.format_explanation(game)
    rewound_game = game.apply_action(compute_rewind(game))
    number, name, cost = re.fullmatch(r"Move (\d+) \((.*)\) lost it\. (.*)", explanation).groups()
    tap_index = [snapshot.move_count + 1 for snapshot in game.snapshots].index(int(number), 1)
    table, move = tables[tap_index - 1], game.taps[tap_index][0]
    assert (
        is_winnable(table)
        and is_winnable(table.apply_move(move)) is False
        and name == format_move_name(table, move)
    )
    board_detail = explanations.format_loss_detail(game)
    named_cards = set(re.findall(CARD_PATTERN, explanation + board_detail))
    assert named_cards <= set(map(str, table.deck[: game.seen_count]))
    assert explanations.format_explanation(rewound_game) == explanation and rewound_game.table == table
    for game_state, text in ((game, explanation + board_detail), (rewound_game, explanation)):
        scene = explanations.annotate_scene(Scene(game_state.table), game_state)
        assert scene.table == table
        assert_highlights_match_text(scene, move, text)

    review = review_game(game, deal.best, fair=True)
    scene, (headline, detail, alternative, *_) = explain_finding(game, review, finding := review.findings[0])
    assert finding.number == int(number) and scene.table == table
    text = headline.removeprefix(f"❌ **{name}.** ") + detail.removeprefix("-#")
    assert text.startswith(cost) or "reason is long" in cost
    assert_highlights_match_text(scene, move, headline + detail + alternative)
    if consumed := re.match(rf"It (?:used up|buried) ({CARD_PATTERN})", text):
        assert {consumed[1], *name.split(" + ")} & set(re.findall(CARD_PATTERN, alternative))
        assert game.seen_count < len(table.deck) or board_detail.startswith(detail.removeprefix("-# "))
    remark = alternative.rpartition("**")[2]
    return ExplanationChecker(table, move, finding.win).check_text(text + remark)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variant", "deal_count"),
    [
        ("three-pass", 40),
        ("half-open", 15),
        *((name, 3) for name in ("standard", "open-stock", "classic", "tuts-tomb", "apophis", "pharaohs")),
    ],
)
def test_board_and_review_explanations_agree_and_are_true(variant, deal_count):
    claims_by_game = [
        verify_loss_explanations(deal, game) for deal, game in iter_lost_games(variant, deal_count)
    ]
    assert claims_by_game
    if variant in ("three-pass", "half-open"):
        assert sum("no_short_reason" not in claims for claims in claims_by_game) >= 0.85 * len(claims_by_game)
    if variant == "three-pass":
        assert {
            "card_buried",
            "blocking_card",
            "partner_needed",
            "deadlock",
            "partner_drawn_before_release",
            "partner_late",
            "waste_blocker",
        } <= set().union(*claims_by_game)


def iter_lost_puzzles(decks):
    """Yield a lost game for each losing move along the winning line of each of `decks`."""
    for deck in decks:
        search = get_puzzle_search(deck)
        game = Game.from_deck(search.start.variant, deck)
        for move in search.find_win(game.table):
            yield from filter(is_lost, map(game.play_moves, game.table.legal_moves))
            game = game.play_moves(move)


def test_failed_puzzle_explanation_names_the_move_and_is_true():
    rng, claims = random.Random(0), set()
    generated_decks = (make_puzzle(rng, level)[0] for level in (900, 1200, 1500))
    for game in iter_lost_puzzles([*(puzzle.deck for puzzle in TUTORIAL_PUZZLES), *generated_decks]):
        cached_game = update_cached_game(build_cached_game(game), mode=PUZZLE_MODE)
        cached_game = replace(cached_game, loaded_record=finalize_result(cached_game.record))
        text = " ".join(format_puzzle_status(cached_game)).replace("-# ", "")
        table, move, search = game.tables[-2], game.taps[-1][0], get_puzzle_search(game.table.deck)
        assert_highlights_match_text(build_puzzle_scene(cached_game.record, Scene(table)), move, text)
        wins = (
            (first_move, *search.find_win(next_table))
            for first_move, next_table in search.get_winning_moves(table).items()
        )
        checker = ExplanationChecker(table, move, select_simplest_win(table, move, wins))
        claims.update(checker.check_text(text.removeprefix(f"❌ **{format_move_name(table, move)} loses.**")))
    assert {"partner_consumed", "card_buried"} <= claims


def test_puzzle_reason_names_the_card_that_needs_the_other_partner():
    search = get_puzzle_search(parse_cards(DRAW_TWICE_PUZZLE))
    table = search.start.apply_move(DRAW)
    text = " ".join(explain_losing_move(table, DRAW, search.explain_losing_move(table, DRAW), ""))
    assert text == "It buried 5♠, which 8♠ needed. No other partner will do. 5♥ is needed for 8♣."


@pytest.mark.parametrize(
    "sentence",
    [
        "5♥ is needed for 8♠",
        "8♠ blocks 5♥",
        "5♥ stays blocked by 8♣",
        "If 8♠ waits for 5♥, 2♠ stays blocked until J♠ has gone by",
        "8♠ is blocked until 7♦ gets 6♣, and by then 5♥ has gone by",
        "The next pass runs right to left",
        "8♠ could have had 5♠ instead",
    ],
)
def test_checker_rejects_a_false_sentence(sentence):
    search = get_puzzle_search(parse_cards(DRAW_TWICE_PUZZLE))
    table = search.start.apply_move(DRAW)
    checker = ExplanationChecker(table, DRAW, search.find_win(table))
    checker.check_text("It buried 5♠, which 8♠ needed.")
    with pytest.raises(AssertionError, match=sentence):
        checker.check_text(sentence)


def test_timing_sentence_omits_a_pair_that_another_line_avoids():
    """3♠ + 10♣ and then 5♦ + 8♥ free 5♣ before Q♠ is drawn, although the win frees it with A♥ + Q♠."""
    deck = parse_cards(
        "5c Ah 5d 3c 7s 3s 4c 7d 8d Ad 2s 4h 4d 2h 9d 6d Jd Kc 9h Ts Jc As 9s 8h 8c 3h 7c Td "
        "2d Qd 6c 7h 6h 9c Th 6s Qs Tc 4s Kd 2c Ac Ks 3d Kh 5s Jh Js 5h Qc Qh 8s"
    )
    *opening, move = parse_move_sequence(
        "25+27,d,20+28,d,21+29,15+26,d,d,d,d,d,d,d,d,d,18+38,12+14,d,39,d,d,d,42,d,19+43,d,44,d,8+45,d,"
        "10+46,6+22,13+16,d,d,24+48"
    )
    win = parse_move_sequence(
        "d,9+49,d,d,r,d,d,d,d,d,d,d,3+37,d,1+36,0+24,17,d,4+35,d,5+34,d,11+33,d,7+32,2+23"
    )
    table = Table.from_deck(VARIANTS["half-open"], tuple(deck)).apply_line(opening)
    text = " ".join(explain_losing_move(table, move, find_loss_reason(table, move, win), ""))
    assert text == (
        "It used up 8♣, which 5♣ needed. No other partner will do. 8♥ is needed for 5♦. "
        "8♠ goes by for the last time before 5♣ is free. The next pass runs right to left."
    )
    checker = ExplanationChecker(table, move, win)
    checker.check_text(text)
    with pytest.raises(AssertionError, match="5♣ is blocked until"):
        checker.check_text("5♣ is blocked until A♥ gets Q♠, and by then 8♠ has gone by.")


def test_exact_search_proves_a_timing_sentence_that_the_relaxation_cannot():
    """The relaxation reaches A♥ in the waste only by pairing one pyramid card more than once."""
    deck = parse_cards(
        "Qh Qd 5c Tc 3h 6s 8c Js Jc 9h 4d 8d 8s 7s 9c Kc 4h Jh 8h Ad 4c Ac 6c 9s Ks As Kh Qc "
        "9d 2h 3d Jd 2s 7d 6d Ts 4s 2c 2d 3c 3s Th 6h Ah 5d 5h 7h Qs 7c Kd Td 5s"
    )
    *opening, move = parse_move_sequence(
        "25+27,20+23,24,14+16,9+10,26,d,d,17+29,d,d,d,d,22+33,15,d,d,d,d,d,d,d,d,d,d,d,12+44,"
        "d,6+45,d,5+46,2+18,0+19,d,21+47"
    )
    win = parse_move_sequence("d,d,49,d,d,11+51,r,d,d,d,d,d,13+42,d,d,d,d,8+38,3+4,d,7+37,1+21")
    table = Table.from_deck(VARIANTS["half-open"], tuple(deck)).apply_line(opening)
    text = " ".join(explain_losing_move(table, move, find_loss_reason(table, move, win), ""))
    assert text == (
        "It used up A♣, which Q♦ needed. No other partner will do. "
        "A♥ goes by for the last time before Q♦ is free. The next pass runs right to left."
    )
    ExplanationChecker(table, move, win).check_text(text)


@parametrize_variants
def test_hint_reason_is_true_and_names_no_unseen_card(variant):
    game, claims = Game.from_deck(variant, find_winnable_deal(variant.id).deck), []
    while not game.table.is_won:
        game = game.apply_action(compute_hint(game))
        table, win, text = game.table, game.hint.line, explanations.format_explanation(game)
        assert set(re.findall(CARD_PATTERN, text)) <= set(map(str, table.deck[: game.seen_count]))
        assert bool(explanations.annotate_scene(Scene(table, hint=win[0]), game).highlighted) == bool(text)
        alternative_move = next((move for move in table.removals if move.positions[1:]), win[0])
        claims += (
            ExplanationChecker(table, alternative_move, win).check_text(text)
            if variant.packs == 1
            else [text]
        )
        game = game.play_moves(win[0])
    assert any(claims)
