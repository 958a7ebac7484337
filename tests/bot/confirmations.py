"""Scenarios for each destructive button. A scenario returns the message with the button that reveals it."""

from copy import deepcopy
from typing import NamedTuple


class Transition(NamedTuple):
    """A message's components before a tap on `opener_id`, and those of the response."""

    before: list
    opener_id: str
    after: list
    destructive_id: str
    is_edit: bool


def find_custom_id(screen, prefix):
    return next(
        custom_id for custom_id in screen.enabled_custom_ids if f"{custom_id}:".startswith(f"{prefix}:")
    )


async def click_components(player, screen, *prefixes):
    for prefix in prefixes:
        await player.click_component(screen, find_custom_id(screen, prefix))
    return screen


def start_game(variant, *prefixes):
    async def run_scenario(player):
        await player.start_ranked_game(variant, grade="medium" if variant == "three-pass" else None)
        return await click_components(player, player.board, *prefixes)

    return run_scenario


async def lose_game(player):
    await player.start_ranked_game("standard")
    while any(custom_id.startswith("draw-on") for custom_id in player.board.enabled_custom_ids):
        await click_components(player, player.board, "draw-on")
    return player.board


def run_command(name, *prefixes):
    async def run_scenario(player):
        return await click_components(player, await player.run_command(name), *prefixes)

    return run_scenario


async def finish_game_and_start_another(player):
    await player.start_ranked_game()
    finished_board = await click_components(player, player.board, "draw-on", "give-up", "resign")
    await player.start_ranked_game("three-pass")
    return finished_board


async def start_practice_after_game(player):
    deal = await player.start_ranked_game()
    finished_board = await click_components(player, player.board, "give-up", "resign")
    await player.start_practice_game(deal.deck[::-1])
    await click_components(player, player.board, "draw-on")
    return finished_board


async def finish_open_challenge(player):
    await player.harness.enqueue_deal(grade="medium")
    await click_components(player, await player.run_command("challenge"), "join")
    return await click_components(player, player.board, "give-up", "resign")


async def finish_duel(player):
    await player.harness.enqueue_deal()
    await player.harness.enqueue_deal(seed=1, grade="medium")
    invitation = await player.run_command(
        "challenge", player=(rival := player.harness.add_player("Rival")).actor
    )
    for duellist in (rival, player):
        await click_components(duellist, invitation, "join")
        await click_components(duellist, duellist.board, "give-up", "resign")
    return invitation


ROLES_SECTION_PATH = ("pyramid-admin setup", "setup::roles")
# name: (scenario, prefix of the opener's id, prefix of the destructive button's id)
CONFIRMATIONS = {
    "give up": (start_game("half-open"), "give-up", "resign"),
    "give up without a stock": (start_game("pharaohs"), "give-up", "resign"),
    "give up with three wastes": (start_game("apophis"), "give-up", "resign"),
    "give up a lost game": (lose_game, "give-up", "resign"),
    "give up a puzzle": (run_command("puzzle"), "give-up", "resign"),
    "hint": (start_game("three-pass"), "hint", "hint"),
    "undo": (start_game("three-pass", "draw-on"), "undo", "undo"),
    "give up for a new game": (finish_game_and_start_another, "new", "swap"),
    "give up for the same deal": (start_practice_after_game, "try", "try"),
    "delete my data": (run_command("data"), "delete", "erase"),
    "delete the guild's data": (run_command("pyramid-admin setup"), "erase-server:0", "erase-server:1"),
    "delete the ping role": (
        run_command(*ROLES_SECTION_PATH, "role:ping_role_id"),
        "delete-role",
        "role:ping_role_id:0",
    ),
    "delete the champion role": (
        run_command(*ROLES_SECTION_PATH, "role:champion_role_id"),
        "delete-role",
        "role:champion_role_id:0",
    ),
    "close early": (finish_open_challenge, "rivals", "close"),
    "call off a rematch": (finish_duel, "rematch", "close"),
}


async def record_transition(player, name):
    scenario, opener_prefix, destructive_prefix = CONFIRMATIONS[name]
    screen = await scenario(player)
    before, opener_id = deepcopy(screen.stored_message.components), find_custom_id(screen, opener_prefix)
    response = await player.click_component(screen, opener_id) or screen
    after = deepcopy(response.stored_message.components)
    return Transition(
        before, opener_id, after, find_custom_id(response, destructive_prefix), response is screen
    )
