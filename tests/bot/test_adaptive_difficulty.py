import pytest

from engine.grades import Grade

from .guild_helpers import select_setup_option
from .harness import GuildHarness


async def enqueue_each_grade(harness):
    """Add one deal of each grade to the pool, all with the same deck, and return that deal."""
    for grade in Grade:
        deal = await harness.enqueue_deal(grade=grade)
    return deal


async def get_running_grade(player):
    (record,) = await player.harness.store.games.list_running_games(player.id, player.harness.guild.id)
    return record.grade


async def test_new_game_follows_the_last_result_in_one_message(harness, ada):
    deal = await enqueue_each_grade(harness)
    board = await ada.run_command("play")
    assert await get_running_grade(ada) == "easy"
    await ada.play_solution(deal)
    assert "Next deal is harder: Medium" in board.plain_text
    await ada.tap_buttons("New game")
    assert await get_running_grade(ada) == "medium"
    await ada.resign_game()
    assert "Next deal is easier: Easy" in board.plain_text
    await harness.enqueue_deal()
    await ada.tap_buttons("New game")
    await ada.resign_game()
    assert "Next deal: Easy" in board.plain_text
    assert len(harness.get_channel_messages(harness.channel)) == 1


async def test_a_win_with_help_makes_the_next_deal_easier(ada):
    deal = await ada.start_ranked_game(grade="hard")
    await ada.request_hint()
    await ada.play_solution(deal)
    assert "Next deal is easier: Medium" in ada.board.plain_text


async def test_the_grade_carries_across_guilds_and_ignores_chosen_difficulties(harness, ada):
    await ada.start_and_resign_game(grade="hard")
    await ada.start_and_resign_game(grade="easy", difficulty="easy")
    assert "Next deal" not in ada.board.text
    await ada.start_and_resign_game("three-pass")
    await ada.run_command("play", deals="any")
    await ada.resign_game()
    assert "Next deal" not in ada.board.text
    await enqueue_each_grade(harness)
    ada_in_other_guild = GuildHarness(harness.env, "Other").add_player(ada)
    await ada_in_other_guild.run_command("play")
    assert await get_running_grade(ada_in_other_guild) == "medium"


async def test_a_guild_difficulty_chosen_during_a_game_hides_the_next_grade(harness):
    manager = harness.add_player("Max", manager=True)
    await manager.start_ranked_game()
    await select_setup_option(manager, "Difficulty", "hard")
    await manager.resign_game()
    assert "Next deal" not in manager.board.text
    await enqueue_each_grade(harness)
    await manager.tap_buttons("New game")
    assert await get_running_grade(manager) == "hard"


async def test_a_challenge_without_a_difficulty_is_medium(harness, ada):
    await enqueue_each_grade(harness)
    assert "Medium" in (await ada.run_command("challenge")).plain_text


@pytest.mark.parametrize("private", [False, True])
async def test_late_taps_for_the_previous_game_leave_the_new_board_intact(harness, ada, private):
    await ada.start_and_resign_game(private=private)
    board = ada.board
    previous_id = board.get_button("New game")["custom_id"].removeprefix("new:").split(":")[0]
    await harness.enqueue_deal(seed=1)
    assert await ada.tap_buttons("New game") is None
    expected_rows = board.rows
    assert board.cards
    for custom_id in (f"new:{previous_id}", f"resign:{previous_id}"):
        assert await ada.click_legacy_button(custom_id, on=board) is None
        assert board.rows == expected_rows


async def test_a_spectators_new_game_leaves_the_finished_board_intact(harness, ada):
    await ada.start_and_resign_game()
    ben = harness.add_player("Ben")
    await harness.enqueue_deal(seed=1)
    await ben.tap_buttons("Play my own game", on=await ben.tap_buttons("New game", on=ada.board))
    assert ben.board.cards
    assert "Game over" in ada.board.text
