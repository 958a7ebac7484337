"""Boards stay correct when card emoji are missing, outdated or rejected."""

import pytest

from engine.decks.text import parse_cards
from engine.grades import Grade
from engine.variants import DEFAULT_VARIANT
from renderer.emoji import render_emoji_set
from renderer.text.names import sort_playable_positions
from tests.buttons import get_button_label, is_card
from tests.loopback.limits import BUTTON
from tests.loopback.polling import wait_until
from tests.support import find_winnable_deal, open_image, open_store

from .player import AutoPlayer, get_game_id, get_move_count, is_finished

EMOJI_COUNT = len(render_emoji_set())


def has_emoji(board):
    """Return whether the card buttons of `board` use emoji. Fail if they mix emoji and labels."""
    (uses_emoji,) = {
        "emoji" in button for button in board.get_components(BUTTON) if is_card(get_button_label(button))
    }
    return uses_emoji


async def play_and_verify_game(discord, player, max_taps=1000):
    """Play up to `max_taps`, checking the board against the stored game. Return `has_emoji` per tap."""
    emoji_flags = []
    async with open_store(discord.database) as store:
        while len(emoji_flags) < max_taps and not is_finished(board := player.board):
            emoji_flags.append(has_emoji(board))
            updated_at = board.updated_at
            await player.play_next_tap()
            await wait_until(lambda board=board, updated_at=updated_at: board.updated_at != updated_at)
            record = await store.games.get_game(get_game_id(board))
            table = record.game.table
            cards = parse_cards(" ".join(label.split()[0] for label in board.labels if is_card(label)))
            assert get_move_count(board) == record.game.move_count
            assert (
                record.result
                or table.is_stuck
                or cards == tuple(table.deck[position] for position in sort_playable_positions(table))
            )
    return emoji_flags


async def create_player(discord, name="ada"):
    """Start a game for a new member `name`, with a stored deal so that it needn't wait for one."""
    async with open_store(discord.database) as store:
        await store.deals.add_deal(find_winnable_deal(DEFAULT_VARIANT.id, name)._replace(grade=Grade.EASY))
    return await AutoPlayer(discord.create_member(name)).start_game()


@pytest.mark.parametrize("uploaded_count", [0, EMOJI_COUNT // 2], ids=["missing", "half uploaded"])
async def test_buttons_use_labels_until_all_emoji_are_uploaded(discord, uploaded_count):
    discord.emoji.images.clear()
    for _ in range(uploaded_count):
        discord.faults.inject_delay("create_emoji", 0)
    with discord.faults.pause_requests("create_emoji") as request_received:
        await discord.start_bot()
        await request_received.wait()
        assert not any(await play_and_verify_game(discord, await create_player(discord)))
        ben = await create_player(discord, "ben")
    await wait_until(lambda: len(discord.emoji.images) == EMOJI_COUNT + 1)  # and the version marker
    assert (await play_and_verify_game(discord, ben))[-1]
    for _name, image in discord.emoji.images.values():
        assert open_image(image).size == (128, 128)


async def test_restart_uploads_only_missing_emoji(discord):
    previous_ids = discord.emoji.ids
    discord.emoji.delete_emoji(previous_ids.pop("ten_of_hearts"))
    await discord.start_bot()
    await wait_until(lambda: "ten_of_hearts" in discord.emoji.ids)
    assert discord.emoji.ids.items() > previous_ids.items()
    assert discord.request_counts["create_emoji"] == 1


async def test_outdated_emoji_are_replaced_and_unrelated_emoji_are_preserved(discord):
    emoji = discord.emoji
    (marker_id,) = (emoji_id for name, emoji_id in emoji.ids.items() if name.startswith("artwork"))
    emoji.images[marker_id] = "artwork_older", b""
    emoji.create_emoji("mascot", "")
    previous_ids = emoji.ids
    await discord.start_bot()
    # And the new version marker.
    await wait_until(lambda: len(emoji.images.keys() - previous_ids.values()) == EMOJI_COUNT + 1)
    assert {name for name, emoji_id in previous_ids.items() if emoji.ids[name] == emoji_id} == {
        "artwork_older",
        "mascot",
    }


async def test_emoji_deleted_during_a_game_fall_back_to_labels_until_reuploaded(discord):
    await discord.start_bot()
    ada = await create_player(discord)
    assert (await play_and_verify_game(discord, ada, max_taps=6))[-1]
    discord.emoji.images.clear()
    assert not any((await play_and_verify_game(discord, ada, max_taps=6))[1:])
    await wait_until(lambda: len(discord.emoji.images) == EMOJI_COUNT + 1)
    assert (await play_and_verify_game(discord, ada))[-1]


@pytest.mark.parametrize(("rejection_rate", "min_emoji_fraction"), [(0.04, 0.97), (0.5, 0.5)])
async def test_randomly_rejected_emoji_are_retried(discord, rejection_rate, min_emoji_fraction):
    bot = await discord.start_bot()
    discord.emoji.rejection_rate = rejection_rate
    emoji_flags = [
        flag
        for name in "abcdef"
        for flag in await play_and_verify_game(discord, await create_player(discord, name))
    ]
    assert discord.emoji.rejection_count >= 3
    assert sum(emoji_flags) / len(emoji_flags) >= min_emoji_fraction
    assert "WARNING" not in bot.output
