"""No destructive button is at its opener's position. `tests/browser/test_confirmations.py` checks pixels."""

from dataclasses import replace

import pytest

from bot.ui.components import MAX_BUTTONS_PER_ROW
from services.game_cache import ConfirmationPrompt, InputState

from ..buttons import DANGER_STYLE
from ..support import parametrize_variants
from .boards import build_cached_game, build_playouts, get_button_rows
from .confirmations import CONFIRMATIONS, record_transition
from .guild_helpers import PING_ROLE_NAME, click_roles_button, create_role


def locate_button(components, custom_id):
    """Return the button's component index from the top and from the bottom, and its column."""
    for index, component in enumerate(components):
        for column, button in enumerate(component.get("components", ())):
            if button.get("custom_id") == custom_id:
                return index, index - len(components), column
    raise AssertionError(f"No button has custom_id {custom_id!r}")


@pytest.mark.slow
@pytest.mark.parametrize("name", CONFIRMATIONS)
async def test_a_destructive_button_is_not_at_its_openers_position(ada, name):
    transition = await record_transition(ada, name)
    opener_top, opener_bottom, opener_column = locate_button(transition.before, transition.opener_id)
    top, bottom, column = locate_button(transition.after, transition.destructive_id)
    assert (bottom, column) != (opener_bottom, opener_column)
    assert not transition.is_edit or top != opener_top


@parametrize_variants
def test_resignation_is_confirmed_in_a_different_row_on_every_board(variant):
    for game in (game for games in build_playouts(variant) for game in games[::-4]):
        if game.table.is_won:
            continue
        cached_game = build_cached_game(game)
        before = get_button_rows(cached_game)
        after = get_button_rows(
            replace(cached_game, input_state=InputState(prompt=ConfirmationPrompt.GIVE_UP))
        )
        assert before[-1][-1]["custom_id"].startswith("give-up")
        assert [[button["style"] == DANGER_STYLE for button in row] for row in after[-2:]] == [
            [True],
            [False],
        ]
        # With only waste cards left there is one row, and the opener is at its far end.
        assert len(after) == len(before) or len(before[-1]) == MAX_BUTTONS_PER_ROW


async def test_a_role_is_deleted_only_after_confirmation(harness, ada):
    await create_role(ada, "ping")
    panel = await click_roles_button(ada, "Delete the ping role")
    stale_panel = await ada.run_command("pyramid-admin setup")
    await ada.tap_buttons("Roles", on=stale_panel)
    await ada.tap_buttons("Keep the role", on=panel)
    config = await harness.store.guilds.get_config(harness.guild.id)
    assert config.ping_role_id == harness.guild.roles[PING_ROLE_NAME].id
    await ada.tap_buttons("Delete the ping role", "Yes, delete the role", on=panel)
    assert (await harness.store.guilds.get_config(harness.guild.id)).ping_role_id is None
    await ada.tap_buttons("Delete the ping role", on=stale_panel)
    assert "Make a ping role" in stale_panel.buttons
