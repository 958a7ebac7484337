"""Truncation of long player lists in the recap."""

from datetime import date

from bot.views.recap import build_recap_message
from domain.contests import Contest
from domain.game_record import GameResult
from domain.guild_config import GuildConfig
from domain.standings import Standings, WeeklyChampion
from services.guilds.recaps import DailySummary, GuildRecap

from .guild_helpers import build_short_deal


def test_the_recap_lists_ten_tied_champions_and_counts_the_rest():
    sunday = date(2026, 1, 4)
    summary = DailySummary(
        Contest.create_daily(sunday, build_short_deal()), GameResult(True, True, 16, 28, 100), None
    )
    champions = [WeeklyChampion(sunday, player_id, "*" * 32, 85) for player_id in range(200)]
    payload = build_recap_message(
        GuildConfig(1), summary, GuildRecap(Standings([], None, 0, 0), 0, [], champions)
    )
    text = payload.components[1].content
    assert text.count("👑") == 10
    assert text.endswith("and 190 more")
