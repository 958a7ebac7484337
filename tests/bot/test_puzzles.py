"""End-to-end tests of puzzles."""

import asyncio
import json
import random

import pytest
from sqlalchemy import func, select

from data.schema import puzzles, ratings
from domain.puzzles import TUTORIAL_PUZZLES, Puzzle
from domain.rating import PLACEMENT_GAME_COUNT, Rating, RatingKind
from engine.puzzles.generator import RATING_TOLERANCE, TARGET_RATING_RANGE
from engine.puzzles.search import get_puzzle_search
from services.context import RequestContext
from services.game_start.puzzles import PuzzleService

from ..engine.puzzle_factory import make_puzzle
from ..playout import iter_tap_labels
from ..support import parametrize_databases

# Relative to a new player's target rating. Stored puzzles spare most tests a wait for a worker.
RATING_OFFSETS = (0, 150, -140, -250, -300, -330)
STORED_PUZZLES = [
    Puzzle(make_puzzle(random.Random(offset), 1100)[0], Rating().target_deal_rating + offset)
    for offset in RATING_OFFSETS
]


async def play_line(player, table, line):
    for _index, labels in iter_tap_labels(table, line):
        if player.board.find_buttons("Give up"):
            await player.tap_buttons(*labels)


async def solve_puzzle(player, puzzle, table=None):
    search = get_puzzle_search(puzzle.deck)
    await play_line(player, table or search.start, search.find_win(table or search.start))


async def lose_puzzle(player, puzzle):
    """Play `puzzle` up to its first trap and lose. Return the table before the losing move."""
    search = get_puzzle_search(puzzle.deck)
    (table, trap), win = next(search.iter_traps()), search.find_win(search.start)
    await play_line(player, search.start, (*win[: -len(search.find_win(table))], trap))
    return table


async def get_puzzle_rating(player):
    return await player.harness.store.ratings.get_rating(player.id, RatingKind.PUZZLES)


async def count_stored_puzzles(harness):
    return (await harness.store.database.execute_query(select(func.count()).select_from(puzzles))).scalar()


@pytest.fixture
async def ada(harness, ada):
    """Return a player who has resigned the tutorials and has the first rated puzzle running."""
    for puzzle in STORED_PUZZLES:
        await harness.store.puzzles.add_puzzle(puzzle)
    await ada.run_command("puzzle")
    for _ in TUTORIAL_PUZZLES:
        await ada.tap_buttons("Give up", "Yes, give up", "Next puzzle")
    return ada


async def test_three_unrated_tutorials_come_first_in_one_ephemeral_message(harness, ben):
    board = await ben.run_command("puzzle")
    assert board.is_ephemeral
    assert "Stock, next card first: 3♦ 10♠ 8♦ 8♥." in board.alt_text
    motifs = ("Leave every card a partner.", "Free the right card first.", "Let a pair wait.")
    for number, (tutorial, motif) in enumerate(zip(TUTORIAL_PUZZLES, motifs, strict=True), 1):
        assert board.plain_text == f"Lesson {number} of 3 💡 {motif}"
        await solve_puzzle(ben, tutorial)
        assert board.plain_text.endswith(f"💡 {motif}") and "Solved!" in board.plain_text
        assert await ben.tap_buttons("Next puzzle") is None
    assert board.plain_text.startswith("Rated puzzle")
    assert (await get_puzzle_rating(ben)).game_count == 0
    assert (await harness.store.players.get_preferences(ben.id)).is_new_player


@parametrize_databases
async def test_solving_updates_both_ratings_and_the_puzzle_is_not_repeated(harness, ada):
    await solve_puzzle(ada, STORED_PUZZLES[0])
    assert (await get_puzzle_rating(ada)).rounded_value > Rating().rounded_value
    assert (await harness.store.puzzles.get_puzzle(STORED_PUZZLES[0].id)).rating < STORED_PUZZLES[0].rating
    updated_puzzle = await harness.store.puzzles.get_puzzle(STORED_PUZZLES[0].id)
    assert (
        await harness.store.puzzles.find_unattempted_puzzle(ada.id, updated_puzzle.rating, max_distance=1)
        is None
    )
    assert (
        await harness.store.puzzles.find_unattempted_puzzle(ada.id + 1, updated_puzzle.rating, max_distance=1)
        == updated_puzzle
    )
    assert await ada.fetch_ranking("points") == []


@pytest.mark.parametrize(("label", "outcome"), [("Try again", "Solved!"), ("Show me", "Won with help")])
async def test_a_losing_move_ends_the_puzzle_and_the_retry_is_unrated(ada, label, outcome):
    table = await lose_puzzle(ada, STORED_PUZZLES[0])
    assert " loses." in ada.board.plain_text
    assert "Move made:" in ada.board.alt_text
    rating_after_loss = await get_puzzle_rating(ada)
    assert rating_after_loss.rounded_value < Rating().rounded_value
    assert await ada.tap_buttons(label) is None
    assert ("Hint:" in ada.board.alt_text) == (label == "Show me")
    await solve_puzzle(ada, STORED_PUZZLES[0], table)
    assert outcome in ada.board.plain_text
    assert await get_puzzle_rating(ada) == rating_after_loss


async def test_a_puzzle_is_solved_once_no_move_can_lose_it(ben):
    await ben.run_command("puzzle")
    await ben.tap_buttons("7♠", "7♥")
    assert "6 cards to clear" in ben.board.plain_text
    await ben.tap_buttons("3♣")
    assert "Solved! No move could lose, so I played the rest." in ben.board.plain_text


async def test_resigning_shows_the_motif(ben):
    await ben.run_command("puzzle")
    await ben.resign_game()
    assert ben.board.plain_text.endswith("could be won. 💡 Leave every card a partner.")


@parametrize_databases
@pytest.mark.parametrize(
    ("player_rating", "level", "card_count"), [(400, TARGET_RATING_RANGE[0], 10), (1720, 1600, 15)]
)
async def test_puzzles_are_generated_at_the_players_level_with_few_unused(
    harness, ada, player_rating, level, card_count
):
    await ada.resign_game()
    await harness.store.database.execute_statements(
        ratings.update().values(value=player_rating, deviation=65)
    )
    initial_count = await count_stored_puzzles(harness)
    for _ in range(2):
        await ada.tap_buttons("Next puzzle")
        record = await harness.store.games.find_running_puzzle(ada.id)
        assert abs(record.deal_rating - level) <= 2 * RATING_TOLERANCE
        assert record.game.table.remaining_count == card_count
        await solve_puzzle(ada, Puzzle(record.deal.deck, level))
        assert "Solved!" in ada.board.plain_text
    assert await count_stored_puzzles(harness) - initial_count <= 2 + 3


async def test_the_loss_reason_names_the_blocked_card(ben):
    await ben.run_command("puzzle")
    await lose_puzzle(ben, TUTORIAL_PUZZLES[0])
    assert ben.board.plain_text.endswith("which 6♠ needed. No other partner will do. 7♠ blocks 6♠.")


async def test_a_rated_puzzle_cannot_be_skipped_even_across_a_restart(harness, ada):
    alt_text = ada.board.alt_text
    await harness.restart_bot()
    assert (await harness.create_dm_player(ada).run_command("puzzle")).alt_text == alt_text


@parametrize_databases
async def test_concurrent_commands_start_one_puzzle(harness, ada):
    await ada.resign_game()
    service = PuzzleService(
        harness.store, harness.env.application.worker_pool, harness.env.application.rate_limits.puzzles
    )
    contexts = (
        RequestContext(2**62 + n, ada.id, harness.guild.id, "Ada", harness.env.now()) for n in range(2)
    )
    first, second = await asyncio.gather(*map(service.start_next_puzzle, contexts))
    assert first.id == second.id


async def test_a_puzzle_and_a_game_run_independently(ada):
    puzzle = ada.board
    await ada.start_ranked_game()
    game = ada.board
    assert "Playable" in game.alt_text and game.message.id != puzzle.message.id
    ada.board = puzzle
    await solve_puzzle(ada, STORED_PUZZLES[0])
    await ada.tap_buttons("Draw", on=game)
    assert game.move_count == 1


@parametrize_databases
async def test_a_shared_puzzle_counts_first_attempts_and_is_unrated(harness, ada, ben):
    await solve_puzzle(ada, STORED_PUZZLES[0])
    post = await ada.tap_buttons("Share")
    assert not post.is_ephemeral
    assert "1 of 1 player solved it" in post.plain_text
    cy = harness.add_player("Cy")
    assert (await ben.tap_buttons("Try it", on=post)).is_ephemeral
    table = await lose_puzzle(ben, STORED_PUZZLES[0])
    await ben.tap_buttons("Try again")
    await solve_puzzle(ben, STORED_PUZZLES[0], table)
    await cy.tap_buttons("Try it", on=post)
    await solve_puzzle(cy, STORED_PUZZLES[0])
    assert "2 of 3 players solved it. 🏆 Ada, Cy" in post.plain_text
    assert (await get_puzzle_rating(cy)).game_count == 0
    await (di := harness.add_player("Di")).tap_buttons("Try it", on=post)
    await di.resign_game()
    assert "2 of 4 players solved it." in post.plain_text


@parametrize_databases
async def test_a_puzzle_shared_in_direct_messages_counts_only_that_channel(harness, ada):
    await solve_puzzle(ada, STORED_PUZZLES[0])
    custom_id = (await ada.tap_buttons("Share")).get_button("Try it")["custom_id"]
    for name in ("Ben", "Cy"):
        dm_player = harness.create_dm_player(harness.add_player(name))
        await dm_player.click_legacy_button(custom_id, on=await dm_player.run_command("data"))
        await solve_puzzle(dm_player, STORED_PUZZLES[0])
        assert (await dm_player.tap_buttons("Share")).plain_text.endswith(
            f"1 of 1 player solved it. 🏆 {name}"
        )


async def test_attempts_are_exported_and_deleted(ada):
    await solve_puzzle(ada, STORED_PUZZLES[0])
    data_message = await ada.run_command("data")
    exported = json.loads((await ada.click_component(data_message, "export")).read_attachment())
    assert [game["kind"] for game in exported["games"]] == ["puzzle"] * 4
    await ada.click_legacy_button("erase", on=data_message)
    assert (await get_puzzle_rating(ada)).game_count == 0
    assert (await ada.run_command("puzzle")).plain_text.startswith("Lesson 1")


async def test_puzzles_are_rate_limited(harness, ada):
    await ada.resign_game()
    harness.env.application.rate_limits.puzzles.burst_size = 0
    assert "That's a lot of puzzles." in (await ada.tap_buttons("Next puzzle")).plain_text


async def test_a_puzzle_has_two_rows_of_buttons(ben):
    await ben.run_command("puzzle")
    assert ben.board.rows == [["3♣", "7♥", "6♥", "7♠"], ["·", "Draw (4)", "Give up"]]


async def test_five_rated_puzzles_qualify_for_the_leaderboard(ada):
    for _ in range(PLACEMENT_GAME_COUNT):
        await ada.tap_buttons("Give up", "Yes, give up", "Next puzzle")
    (row,) = await ada.fetch_ranking("puzzles")
    assert row.replace(",", "").startswith(f"1 Ada {(await get_puzzle_rating(ada)).rounded_value}")
