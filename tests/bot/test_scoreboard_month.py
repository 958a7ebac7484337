"""A simulated month in a guild whose manager never opens the setup."""

import random
from collections import Counter
from datetime import date

import pytest

from domain.calendar import DAY, WEEK

from .guild_helpers import create_short_daily, lose_daily, win_daily
from .scoreboards import is_scoreboard

MEMBER_COUNT, DAY_COUNT = 40, 31
FIRST_DAY = date(2030, 1, 7)  # a Monday
IDLE_DAY_INDEXES = (10, 14, 15)  # includes a Monday and a Tuesday
EARLY_DAY_INDEX = 21  # a Monday on which play starts before the previous week closes


@pytest.mark.slow
async def test_each_day_has_one_scoreboard_that_matches_the_leaderboard_and_champions_are_named(harness):
    rng = random.Random(0)
    members = [harness.add_player(f"Member {index:02}") for index in range(MEMBER_COUNT)]
    observer, observer_channel = harness.add_player("Observer"), harness.guild.create_text_channel("other")
    expected_rankings = {}
    for day_index in range(DAY_COUNT):
        day = FIRST_DAY + day_index * DAY
        await harness.simulate_downtime_until(f"{day} {'00:10' if day_index == EARLY_DAY_INDEX else '12:00'}")
        if day_index in IDLE_DAY_INDEXES:
            continue
        deal = await create_short_daily(harness, day_index % 3)
        players = rng.sample(members, MEMBER_COUNT if day_index == 0 else rng.randint(3, 14))
        for index, player in enumerate(players):
            await (win_daily(player, deal, undone_moves=index) if index < 2 else lose_daily(player))
        leaderboard = await observer.run_command(
            "leaderboard", board="daily", source_channel=observer_channel
        )
        expected_rankings[day] = len(players), leaderboard.ranking
    await harness.simulate_downtime_until(f"{day + DAY} 12:00")

    messages = [
        message for message in harness.get_channel_messages(harness.channel) if not message.is_ephemeral
    ]
    assert len(messages) == DAY_COUNT - len(IDLE_DAY_INDEXES)
    named_champions = Counter()
    for message, (day, (player_count, ranking)) in zip(messages, expected_rankings.items(), strict=True):
        assert is_scoreboard(message) and f"Daily {day}" in message.text
        assert f"2 of {player_count} players solved it." in message.text
        assert message.ranking == ranking
        last_week = day - day.weekday() * DAY - WEEK
        named_champions.update(
            (last_week, line.removeprefix("👑 ").partition(" · ")[0])
            for line in message.text.splitlines()
            if line.startswith("👑 ")
        )
    champions = await harness.store.champions.get_champions_page(harness.guild.id, 0)
    assert len({champion.week_start for champion in champions}) == DAY_COUNT // 7
    assert named_champions == Counter((champion.week_start, champion.name) for champion in champions)
