import asyncio
import random
import re
from functools import partial

import pytest
from pydantic import TypeAdapter

from bot.responses.responder import InteractionResponder
from engine.cards import shuffle_deck
from engine.deals import Deal, Solution
from engine.game import Game, Hint
from engine.moves import DRAW
from engine.players.strategies import choose_greedy_move, simulate_game
from engine.review import Review, review_game
from engine.review.evaluator import MoveQuality
from engine.solver import solve_table
from engine.table import Table
from engine.variants import VARIANTS
from services.completion import GameCompletionService
from services.context import RequestContext
from services.game_cache import GameCache
from services.rate_limits import RateLimits
from services.reviews import ReviewService

from ..engine.regression_games import FIFTH_MOVE_LOSS_GAME, FIRST_MOVE_LOSS_GAME
from ..playout import iter_tap_labels
from ..support import find_winnable_deal, parametrize_databases, parametrize_variants
from .greedy_play import build_greedy_game, lose_game, play_greedy_game, replay_and_review_game

MAX_IMAGE_BYTES = 60_000


def get_losing_move_number(review):
    return int(re.search(r"Move (\d+) lost the game", review.text)[1])


def get_attachment_names(message):
    return [name for _, name in message.attachments]


@pytest.fixture
def review_jobs(application, monkeypatch):
    jobs, run_job = [], application.worker_pool.run_job

    async def record_and_run_job(job, *arguments, **options):
        jobs.extend([job] * (job is review_game))
        return await run_job(job, *arguments, **options)

    monkeypatch.setattr(application.worker_pool, "run_job", record_and_run_job)
    return jobs


async def test_a_review_opens_on_the_losing_move_and_its_reason(ada):
    await lose_game(ada)
    review = await ada.tap_buttons("Review")
    assert review.is_ephemeral
    assert review.text.replace("**", "").splitlines() == [
        "Move 55 lost the game: a mistake.",
        "❌ 10♦ + 3♠. It used up 10♦, which 3♣ needed.",
        "-# No other partner will do. 10♥ blocks 3♣. 3♣ blocks 10♣.",
        "⭐ Better: 10♥ + 3♠.",
    ]
    assert get_attachment_names(review) == ["board.png"]
    assert "Move made" in review.alt_text and "Moves: 55" in review.alt_text


async def test_the_summary_page_lists_the_decisions_that_it_counts(ada):
    await lose_game(ada)
    review = await ada.tap_buttons("Review")
    explanation = review.text
    assert await ada.tap_buttons("Whole game", on=review) is None
    assert get_attachment_names(review) == ["chances.png"]
    assert " 0% after move 55" in review.alt_text
    assert "Avoided traps: moves 30, 37" in review.text and "1 mistake: move 55" in review.text
    assert "You got safely through 15 of 16 choices." in review.text and "Sphinx" not in review.text
    await ada.select_option(review, "Look at a move", "55")
    assert review.text == explanation and get_attachment_names(review) == ["board.png"]


async def test_a_mistake_before_any_draw_is_not_attributed_to_luck(ada):
    review = await replay_and_review_game(ada, FIRST_MOVE_LOSS_GAME)
    assert "Move 1 lost the game: a mistake." in review.text
    await ada.tap_buttons("Whole game", on=review)
    assert "🎯" not in review.text  # the count is omitted when no decision was safe
    assert "luck" not in review.text.lower()
    assert "The Sphinx" in review.text  # a custom deck is not known to be fair


async def test_bad_luck_is_not_labelled_a_mistake_in_the_text_or_the_chart(ada):
    review = await replay_and_review_game(ada, FIFTH_MOVE_LOSS_GAME)
    assert "Move 5 lost the game: bad luck." in review.text
    assert "With hindsight" in review.text and "Better" not in review.text
    await ada.tap_buttons("Whole game", on=review)
    assert "Move 5 lost the game: bad luck." in review.text
    assert review.alt_text.endswith(" 0% after move 5.")


async def test_every_mistake_and_detour_of_a_win_has_a_page(ada):
    await play_greedy_game(ada, await ada.start_ranked_game("three-pass", 2))
    review = await ada.tap_buttons("Review")
    assert "Move 25 was a mistake." in review.text
    await ada.tap_buttons("Whole game", on=review)
    assert "Clean win in 64 moves" in review.text and "lost" not in review.text
    options = review.get_select_menu("Look at a move")["options"]
    assert {option["label"][0] for option in options} == {"❌", "🐢"}
    for option in options:
        await ada.select_option(review, "Look at a move", option["value"])
        assert option["label"][2:] in review.text
        assert re.search(r"❌ \*\*.*\n⭐ \*\*", review.text)
        await ada.tap_buttons("Whole game", on=review)


async def test_a_default_variant_win_shows_a_detour_and_offers_a_rated_game(harness, ada):
    deal = await ada.start_ranked_game(grade="easy")
    game = simulate_game(Game.from_deck(deal.variant, deal.deck).play_moves(*[DRAW] * 8), choose_greedy_move)
    await ada.play_solution(deal._replace(best=Solution(line=game.line)))
    review = await ada.tap_buttons("Review")
    assert re.search(r"Move \d+ cost \d+ extra move", review.text)
    assert "I found no move that would have risked the win." in review.text
    await harness.enqueue_deal("three-pass", 1, "medium")
    assert "Rated" in (await ada.tap_buttons("Rated game", on=review)).text


async def test_move_numbers_match_the_board_after_undos(ada):
    await lose_game(ada, undos=3)
    review = await ada.tap_buttons("Review")
    assert get_losing_move_number(review) == 55 + 3
    line = await ada.tap_buttons("Show me how", on=review)
    assert "Move 58 of" in line.text and "Moves: 58" in line.alt_text
    await ada.tap_buttons("Whole game", on=review)
    assert "3 moves undone" in review.text
    assert " 0% after move 58" in review.alt_text


async def test_the_line_from_the_losing_move_wins_when_played(ada):
    await lose_game(ada)
    review = await ada.tap_buttons("Review")
    line = await ada.tap_buttons("Show me how", on=review)
    assert not line.is_enabled("Back")
    assert "Remove 10♥ and 3♠ waste." in line.text

    await ada.disable_quick_play()
    await ada.tap_buttons("Try from here", on=review)
    assert "Practice" in ada.board.text
    assert ada.board.move_count == get_losing_move_number(review) - 1
    while line.is_enabled("Next"):
        number, move = re.search(r"Move (\d+) of \d+: (?:Remove )?(.*)\.", line.text).groups()
        if int(number) > ada.board.move_count:  # otherwise a King was removed automatically
            await ada.tap_buttons(*move.split(" and "))
        await ada.tap_buttons("Next", on=line)
    assert f"Won in {ada.board.move_count} moves" in line.text
    assert "Clean win" in ada.board.plain_text


@pytest.mark.parametrize("lost_at_the_first_move", [False, True])
async def test_retrying_after_some_moves_prompts_and_then_restores_the_position(ada, lost_at_the_first_move):
    if lost_at_the_first_move:
        review = await replay_and_review_game(ada, FIRST_MOVE_LOSS_GAME)
    else:
        await lose_game(ada)
        review = await ada.tap_buttons("Review")
    await ada.tap_buttons("Try from here", on=review)
    position = ada.board.move_count, ada.board.cards
    await ada.tap_buttons("Try from here", on=review)
    assert (ada.board.move_count, ada.board.cards) == position  # the position is unchanged, so no prompt

    await ada.tap_buttons("Draw")
    prompt = await ada.tap_buttons("Try from here", on=review)
    assert not prompt.cards
    [confirm_label] = (
        label for label, button in prompt.buttons.items() if button["custom_id"].startswith("try:")
    )
    await ada.tap_buttons(confirm_label, on=prompt)
    board = prompt if prompt.cards else ada.board
    assert (board.move_count, board.cards) == position


async def test_a_game_resigned_while_winnable_can_be_continued(ada):
    deal = await ada.start_ranked_game()
    await ada.play_solution(deal, stop=9)
    cards = ada.board.cards
    await ada.resign_game()
    review = await ada.tap_buttons("Review")
    assert "A win was still there" in review.text
    await ada.tap_buttons("Try from here", on=review)
    assert (ada.board.move_count, ada.board.cards) == (9, cards)


@pytest.mark.parametrize("tap_count", [0, 5])
def test_known_winnability_is_kept_when_the_review_exhausts_its_budget(monkeypatch, tap_count):
    monkeypatch.setattr("engine.review.WINNABILITY_MAX_STATES", 1)
    deal = find_winnable_deal("standard", 5)
    game = Game.from_deck(deal.variant, deal.deck).play_moves(*deal.best.line[: tap_count + 1])
    assert review_game(game, deal.best).still_winnable
    lost_game = (
        Game.from_deck(deal.variant, deal.deck)
        .play_moves(*build_greedy_game(deal).line[: tap_count + 3])
        .apply_action(Hint())
    )
    assert review_game(lost_game, deal.best).still_winnable is False


async def test_hinted_moves_count_as_neither_decisions_nor_mistakes(ada):
    await ada.disable_quick_play()
    deal = await ada.start_ranked_game("standard")
    for move in range(8):
        await ada.request_hint()
        await ada.play_solution(deal, move, move + 1)
    await ada.resign_game()
    review = await ada.tap_buttons("Review")
    await ada.tap_buttons("Whole game", on=review)
    assert "8 hints" in review.text
    assert "choice" not in review.text
    assert "mistake" not in review.text


async def test_an_unwinnable_deal_has_no_losing_move(ada):
    variant, rng = VARIANTS["standard"], random.Random(3)
    while solve_table(Table.from_deck(variant, deck := shuffle_deck(1, rng))).winnable:
        pass
    await ada.start_practice_game(deck, "standard")
    await play_greedy_game(ada, Deal(variant, deck))
    review = await ada.tap_buttons("Review")
    assert "Nobody could have won this deal." in review.text
    assert "Nobody could have won this deal." in ada.board.plain_text
    assert not re.search("lost the game|could be won|still there|Sphinx won", review.text)
    assert set(review.buttons) <= {"Whole game"}


@parametrize_variants
async def test_every_variant_has_a_review_whose_buttons_work(ada, variant):
    deal = await ada.start_ranked_game(variant.id)
    await play_greedy_game(ada, deal, max_taps=4)
    review = await ada.tap_buttons("Review")
    assert len(review.read_attachment()) <= MAX_IMAGE_BYTES
    await ada.tap_buttons("Whole game", on=review)
    line = await ada.tap_buttons("Best line", on=review)
    assert 0 < int(re.search(r"Move 1 of (\d+)", line.text)[1]) <= deal.best.par


async def test_a_review_reports_inconclusive_moves(harness, ada):
    await lose_game(ada)
    await ada.tap_buttons("Review")
    stored_review = TypeAdapter(Review).validate_json(await harness.store.games.get_review(ada.board.game_id))
    steps = (stored_review.steps[0]._replace(quality=MoveQuality.UNSURE), *stored_review.steps[1:])
    unsure_review = stored_review._replace(steps=steps, findings=())
    await harness.store.games.save_review(
        ada.board.game_id, TypeAdapter(Review).dump_json(unsure_review).decode()
    )
    review = await ada.tap_buttons("Review")
    assert f"Too hard to judge: move {steps[0].number}" in review.text
    assert "I couldn't settle which move lost it." in review.text


async def test_the_lost_board_the_undo_and_the_review_give_the_same_explanation(harness, ada):
    deal = await ada.start_ranked_game("three-pass", 1)
    for _index, labels in iter_tap_labels(
        Table.from_deck(deal.variant, deal.deck), build_greedy_game(deal).line
    ):
        if "Hint" in ada.board.buttons:
            await ada.tap_buttons(*labels)
    explanation = "Move 55 (10♦ + 3♠) lost it. It used up 10♦, which 3♣ needed."
    assert explanation in ada.board.text and "Move made: Remove 10♦ and 3♠" in ada.board.alt_text
    assert "No other partner will do. 10♥ blocks 3♣. 3♣ blocks 10♣." in ada.board.text
    await ada.tap_buttons("Go back")
    assert explanation in ada.board.text and "No other partner" not in ada.board.text
    assert ada.board.alt_text.startswith("This move lost, and is undone: Remove 10♦ and 3♠")
    game = (await harness.store.games.get_game(ada.board.game_id)).game
    for _index, labels in iter_tap_labels(game.table, game.known_win):
        await ada.tap_buttons(*labels)
    review = await ada.tap_buttons("Review")
    assert review.text.startswith("**You took back move 55, which lost: a mistake.**")
    assert "It used up 10♦, which 3♣ needed." in review.text
    assert "Move 55 of" in (await ada.tap_buttons("Show me how", on=review)).text
    await ada.tap_buttons("Whole game", on=review)
    safe_count, decision_count = map(int, re.search(r"through (\d+) of (\d+) choices", review.text).groups())
    assert safe_count == decision_count - 1


@pytest.mark.parametrize("fallback_cause", ["text board", "uploads blocked"])
async def test_the_text_fallback_has_the_same_review(harness, ada, fallback_cause):
    await lose_game(ada)
    image_review = await ada.tap_buttons("Review")
    if fallback_cause == "text board":
        await harness.store.players.update_preferences(ada.id, text_board=True)
    else:
        harness.env.inject_error("POST", "/interactions/*/callback", status=403, code=400001)
    review = await ada.tap_buttons("Review")
    assert not get_attachment_names(review)
    assert set(image_review.text.splitlines()) < set(review.text.splitlines())
    assert "Playable:" in review.text
    assert review.rows == image_review.rows
    assert ("won't take pictures" in review.text) == (fallback_cause == "uploads blocked")
    await ada.tap_buttons("Whole game", on=review)
    assert " 0% after move 55" in review.text and not get_attachment_names(review)


@parametrize_databases
async def test_a_stored_review_responds_without_deferring_after_a_restart(
    harness, ada, review_jobs, monkeypatch
):
    loading_calls, show_loading_state = [], InteractionResponder.show_loading_state
    await play_greedy_game(ada, await ada.start_ranked_game(), max_taps=4)
    monkeypatch.setattr(
        InteractionResponder,
        "show_loading_state",
        lambda responder: loading_calls.append(show_loading_state(responder)),
    )
    first = await ada.tap_buttons("Review")
    assert loading_calls
    loading_calls.clear()
    await harness.restart_bot()
    assert (await ada.tap_buttons("Review")).text == first.text
    assert (loading_calls, len(review_jobs)) == ([], 1)


async def test_concurrent_requests_share_one_review_job(harness, ada, application, review_jobs):
    await play_greedy_game(ada, await ada.start_ranked_game(), max_taps=4)
    store, context = harness.store, RequestContext(1, ada.id, harness.guild.id, "Ada", harness.env.now())
    game_cache = GameCache(store.games, store.players)
    completion_service = GameCompletionService(store, game_cache, application.worker_pool)
    review_service = ReviewService(
        store.games,
        store.contests,
        game_cache,
        completion_service,
        application.worker_pool,
        RateLimits().reviews,
    )
    record, wait_calls = await review_service.get_owned_finished_game(context, ada.board.game_id), []
    first, second = await asyncio.gather(
        *(review_service.get_review(context, record, partial(wait_calls.append, caller)) for caller in "ab")
    )
    assert first == second
    assert sorted(wait_calls) == ["a", "b"]
    assert len(review_jobs) == 1


async def test_only_the_owner_can_open_a_review(ada, ben):
    await ada.start_and_resign_game()
    error_message = await ben.tap_buttons("Review", on=ada.board)
    assert error_message.is_ephemeral
    assert "could be won" not in error_message.text
    error_message = await ben.click_legacy_button(f"review-page:{ada.board.game_id}:0", on=ada.board)
    assert error_message.is_ephemeral and "could be won" not in error_message.text


@pytest.mark.slow
async def test_a_daily_can_be_reviewed_immediately_but_practised_only_after_closing(harness, ada):
    deal = await harness.create_daily(1)
    await ada.run_command("daily")
    await play_greedy_game(ada, deal)
    assert "Share replay" not in ada.board.buttons
    review = await ada.tap_buttons("Review")
    assert review.is_ephemeral and get_losing_move_number(review) == 55 and "Better:" in review.text
    assert "Try from here" not in review.buttons and "You can practise this deal once" in review.text
    line = await ada.tap_buttons("Show me how", on=review)
    while line.is_enabled("Next"):
        await ada.tap_buttons("+5", on=line)
    assert line.is_ephemeral and "Won in" in line.text
    for locked_id in (f"try:{ada.board.game_id}:3", f"line:{ada.board.game_id}"):
        assert "stays shut" in (await ada.click_legacy_button(locked_id, on=review)).text

    await harness.advance_clock_to("2026-01-02 01:05")
    review = await ada.tap_buttons("Review mine", on=await ada.run_command("daily", day="2026-01-01"))
    await ada.tap_buttons("Try from here", on=review)
    assert "Practice" in ada.board.text
    assert ada.board.move_count == 54


@pytest.mark.slow
async def test_review_mine_resigns_an_overdue_daily_and_requires_an_attempt(harness, ada, ben):
    deal = await harness.create_daily(1)
    await ada.run_command("daily")
    await ada.play_solution(deal, stop=4)
    await harness.advance_clock_to("2026-01-02 01:00:01")
    review = await ada.tap_buttons("Review mine", on=await ada.run_command("daily", day="2026-01-01"))
    assert "A win was still there" in review.text
    assert "Review mine" not in (await ben.run_command("daily", day="2026-01-01")).buttons


async def test_a_challenge_can_be_reviewed_once_both_players_have_finished(harness, ada, ben):
    await harness.enqueue_deal("three-pass", 1, "hard")
    challenge = await ada.run_command("challenge", player=ben.actor, variant="three-pass", difficulty="hard")
    await ada.tap_buttons("Play", on=challenge)
    game_id = ada.board.game_id
    await ada.resign_game()
    assert "Review" not in ada.board.buttons
    for locked_id in (f"review-page:{game_id}:0", f"review-line:{game_id}"):
        assert "stays shut" in (await ada.click_legacy_button(locked_id)).text
    await ben.tap_buttons("Play", on=challenge)
    await ben.resign_game()
    for player in (ada, ben):
        review = await player.tap_buttons("Review mine", on=challenge)
        assert "Move 1 of" in (await player.tap_buttons("Best line", on=review)).text


async def test_a_private_game_can_be_shared_and_retried_as_practice(ada, ben):
    deal = await ada.start_ranked_game(private=True)
    cards = ada.board.cards
    await ada.tap_buttons("Draw")
    await ada.resign_game()
    replay = await ada.tap_buttons("Share replay")
    assert (await ada.tap_buttons("Try again")).is_ephemeral
    assert ada.board.cards == cards and "Practice" in ada.board.text
    await ada.play_solution(deal)
    assert not replay.is_ephemeral
    assert list(replay.buttons) == ["Play this deal", "Who did best"]

    await ben.tap_buttons("Play this deal", on=replay)
    assert ben.board.cards == cards
    await ben.play_solution(deal)
    standings = await ben.tap_buttons("Who did best", on=replay)
    assert standings.ranking == [f"1 Ben ✨ {deal.best.par} moves", "2 Ada Lost"]
