"""Tests of the decision grid in a shared daily result."""

import re
from unittest.mock import AsyncMock

from engine.game import Game
from engine.players.strategies import choose_careful_move, simulate_game
from services.workers.pool import SolverBusyError

from .guild_helpers import win_daily


async def win_daily_with_careful_strategy(player):
    deal = await player.harness.create_daily(seed=2)
    line = simulate_game(Game.from_deck(deal.variant, deal.deck), choose_careful_move).line
    await player.disable_quick_play()
    await win_daily(player, deal._replace(best=deal.best._replace(line=line)))


async def test_a_shared_result_has_one_emoji_per_decision_and_no_card(ada):
    await win_daily_with_careful_strategy(ada)
    post = await ada.tap_buttons("Share result")
    assert "\n🟨🟩🟥🟩🟩🟩🟩🟩🟩🟩🟩\n-# 🟩 Right choice · 🟨 Cost moves · 🟥 Mistake\n" in post.text
    assert not re.search("[♣♦♥♠]", post.text)


async def test_a_shared_result_omits_the_grid_if_the_solver_is_busy(harness, ada, monkeypatch):
    await win_daily_with_careful_strategy(ada)
    monkeypatch.setattr(
        harness.env.application.worker_pool, "run_job", AsyncMock(side_effect=SolverBusyError)
    )
    post = await ada.tap_buttons("Share result")
    assert not post.is_ephemeral and "in 64 moves" in post.text and "🟩" not in post.text
