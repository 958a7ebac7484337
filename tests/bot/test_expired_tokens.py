import pytest

from .guild_helpers import find_requests


@pytest.mark.parametrize(("minutes", "token_edit_count"), [(14, 1), (16, 0)])
async def test_stale_board_is_edited_by_token_only_until_the_token_expires(
    harness, ada, minutes, token_edit_count
):
    await ada.start_ranked_game()
    await ada.tap_buttons("Draw")
    old_board = ada.board
    await harness.env.advance_time(minutes * 60)
    await ada.run_command("play")
    assert "has moved" in old_board.text
    edits = find_requests(harness, "PATCH", f"/messages/{old_board.message.id}")
    assert (len(edits), sum(edit.path.startswith("/webhooks") for edit in edits)) == (1, token_edit_count)


async def test_game_is_replaced_even_if_its_board_is_no_longer_editable(harness, ada):
    await ada.start_ranked_game(private=True)
    await ada.tap_buttons("Draw")
    await harness.env.advance_time(16 * 60)
    await harness.enqueue_deal("standard")
    prompt = await ada.run_command("play", variant="standard")
    await ada.tap_buttons("Give up and deal", on=prompt)
    (running_game,) = await harness.store.games.list_running_games(ada.id, harness.guild.id)
    assert running_game.game.variant.id == "standard"
