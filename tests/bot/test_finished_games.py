import pytest
from sqlalchemy import update

from data.schema import games
from domain.rating import Rating

from ..support import open_image
from .guild_helpers import build_short_deal, create_short_daily, lose_daily, win_daily


async def test_next_game_button_offers_the_daily_then_a_rated_game_then_a_puzzle(harness, ada):
    daily_deal = await create_short_daily(harness)
    rated_deal = build_short_deal(1)._replace(rating=Rating().target_deal_rating)
    await harness.store.deals.add_deal(rated_deal)
    await ada.play_solution(await ada.start_ranked_game())
    assert ada.board.rows == [
        ["New game", "Today's daily"],
        ["Review", "Share replay"],
        ["Play the same deal"],
    ]
    await ada.tap_buttons("Today's daily")
    await ada.play_solution(daily_deal)
    assert ada.board.rows == [["Share result", "Rated game"], ["Review"]]
    await ada.tap_buttons("Rated game")
    await ada.play_solution(rated_deal)
    finished_board = ada.board
    assert (await ada.tap_buttons("Puzzle")).cards
    assert "Rated game 1 of 5" in finished_board.plain_text
    await ada.resign_game()
    assert "Rated game" in ada.board.buttons


async def test_finished_board_offers_the_daily_until_todays_is_finished(harness, ada):
    await create_short_daily(harness)
    await ada.start_ranked_game()
    earlier_board = ada.board
    await lose_daily(ada)
    await ada.tap_buttons("Give up", "Yes, give up", on=earlier_board)
    assert "Rated game" in earlier_board.buttons
    harness.env.backend.advance_clock(24 * 3600)
    await ada.start_and_resign_game()
    assert "Today's daily" in ada.board.buttons


@pytest.mark.parametrize(
    ("grade", "draws", "expected_text"),
    [
        ("hard", 0, "85 points The full points, with no move over par."),
        ("hard", 3, "82 points 85, less 3 moves over par"),
        ("easy", 21, "10 points 30, less 21 moves over par A win never pays less than 10."),
    ],
)
async def test_finished_board_shows_the_points_breakdown(harness, ada, grade, draws, expected_text):
    await ada.disable_quick_play()
    await win_daily(ada, await create_short_daily(harness, grade=grade), draws=draws)
    assert expected_text in ada.board.plain_text


async def test_points_from_an_older_formula_have_no_breakdown(harness, ada):
    await win_daily(ada, await create_short_daily(harness), draws=3)
    await harness.store.database.execute_statements(update(games).values(points=84))
    board = await ada.run_command("daily")
    assert "84 points" in board.plain_text
    assert "par" not in board.plain_text


async def test_review_counts_undone_moves_and_steps_through_the_best_line(ada):
    deal = await ada.start_ranked_game()
    await ada.add_undone_moves(2)
    await ada.play_solution(deal)
    review = await ada.tap_buttons("Review")
    assert review.is_ephemeral
    assert f"could be won in {deal.best.par} moves" in review.text
    assert "2 moves undone" in review.text

    best_line = await ada.tap_buttons("Best line", on=review)
    assert best_line.is_ephemeral
    assert not best_line.is_enabled("Back")
    await ada.tap_buttons("Next", "−5", "+5", "Next", "Back", on=best_line)
    assert f"Move 6 of {deal.best.par}" in best_line.text
    while best_line.is_enabled("Next"):
        await ada.tap_buttons("+5", on=best_line)
    assert f"Won in {deal.best.par} moves" in best_line.text
    assert "You won" in best_line.alt_text


async def test_review_reports_a_resignation_on_a_winnable_table(ada):
    await ada.start_and_resign_game()
    review = await ada.tap_buttons("Review")
    assert "A win was still there" in review.text
    assert "choice" not in review.text
    assert list(review.buttons) == ["Best line"]


async def test_a_replay_is_a_public_animation(ada, ben):
    await ada.play_solution(await ada.start_ranked_game())
    assert (await ben.tap_buttons("Share replay", on=ada.board)).is_ephemeral
    replay = await ada.tap_buttons("Share replay")
    assert not replay.is_ephemeral
    assert "Practice" not in replay.text
    assert open_image(replay.read_attachment()).n_frames > 20
    assert len(replay.read_attachment()) < 3 * 2**20


async def test_other_players_can_replay_a_deal_and_view_its_standings(ada, ben):
    deal = await ada.start_ranked_game()
    first_cards, par = ada.board.cards, deal.best.par
    await ada.add_undone_moves(par)
    await ada.play_solution(deal)
    original_board = ada.board
    for player in (ben, ada):  # Ada knows the deal by now, so her second attempt isn't ranked
        await player.tap_buttons("Play the same deal", on=original_board)
        assert player.board.cards == first_cards
        assert "Practice" in player.board.text
        await player.play_solution(deal)
    expected = [f"1 Ben ✨ {par} moves", f"2 Ada 💡 {2 * par} moves"]
    assert (await ben.tap_buttons("Who did best", on=ada.board)).ranking == expected
    assert (await ada.tap_buttons("Who did best", on=ben.board)).ranking == expected
    assert await ada.fetch_ranking("wins") == ["1 Ada 1 of 1"]


@pytest.mark.slow
async def test_a_closed_dailys_result_and_its_replay_can_both_be_shared_once(harness, ada):
    await win_daily(ada, await create_short_daily(harness))
    await harness.advance_clock_to("2026-01-02 01:05")
    dismiss_id = ada.board.get_button("Review")["custom_id"].replace("review", "keep")
    await ada.click_legacy_button(dismiss_id)  # redraws the board
    assert not (await ada.tap_buttons("Share result")).is_ephemeral
    assert not (await ada.tap_buttons("Share replay")).is_ephemeral
    assert "just shared" in (await ada.tap_buttons("Share result")).text
