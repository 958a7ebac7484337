"""For random histories of dailies, every streak equals that of an oracle, and an upgrade shortens none."""

import itertools
import random
from dataclasses import replace
from datetime import UTC, date, datetime, time

import pytest
from sqlalchemy import text, update

from data import schema
from domain.calendar import DAY, get_oldest_open_day
from domain.contests import get_daily_contest_id
from domain.game_record import GameRecord
from domain.modes import DAILY_MODE
from domain.streaks import calculate_streak
from engine.game import PlayAction
from services.completion import save_game_result

from ..bot.guild_helpers import build_short_deal
from ..support import open_store, parametrize_databases
from .databases import RELEASE_FIXTURES_DIRECTORY, create_sync_engine, load_dump

FIRST_DAY, GUILD_ID, PLAYER_IDS, DAY_COUNT = date(2026, 2, 20), 1, range(1, 4), 16


def count_streak(outcomes):
    """Count the wins after the last two consecutive `-` in `outcomes`, which has one character per day."""
    return outcomes.split("--")[-1].count("W")


async def start_daily(store, game_id, player_id, day):
    record = GameRecord.from_deal(game_id, player_id, GUILD_ID, DAILY_MODE, day, build_short_deal())
    record = replace(record, streak=await store.games.get_streak_before(player_id, day) + 1)
    await store.games.insert_game(record, str(player_id), day)
    return record


async def finish_daily(store, record, outcome):
    final_record = record
    while outcome == "W" and (moves := record.deal.best.line[len(final_record.game.line) :]):
        final_record = final_record.apply_action(PlayAction(moves[:1]), 1)
    await save_game_result(store, record, final_record)


async def check_streaks(store, rng, now, histories):
    """Compare the streaks at `now` with `histories`, the outcomes that each player can no longer change."""
    season_index = rng.randrange((now.date() - FIRST_DAY).days + 1)
    for start_index, since in ((0, None), (season_index, FIRST_DAY + season_index * DAY)):
        standings = await store.leaderboards.get_streak_standings(GUILD_ID, now, since)
        assert {row.player_id: row.value for row in standings.rows} == {
            player_id: streak
            for player_id, outcomes in histories.items()
            if (streak := count_streak(outcomes[start_index:]))
        }, (now, since, histories)
    stats = await store.stats.get_player_stats(player_id := rng.choice(PLAYER_IDS), GUILD_ID, now)
    outcomes = histories[player_id]
    assert stats.streak == count_streak(outcomes)
    assert stats.best_streak == max(streak.count("W") for streak in outcomes.split("--"))

    oldest_open_day = get_oldest_open_day(now)
    guild_outcomes = "".join(
        "W" if "W" in day_outcomes else "-" if index < (oldest_open_day - FIRST_DAY).days else "?"
        for index, day_outcomes in enumerate(itertools.zip_longest(*histories.values()))
    )
    won_days = await store.leaderboards.list_won_days(GUILD_ID)
    assert calculate_streak(won_days, oldest_open_day) == count_streak(guild_outcomes)


@parametrize_databases
@pytest.mark.parametrize(
    ("seed", "win_rate"),
    [(0, 0.6), *(pytest.param(seed, seed / 5, marks=pytest.mark.slow) for seed in range(1, 5))],
)
async def test_every_streak_equals_the_oracle(store, seed, win_rate):
    rng, game_ids, histories = random.Random(seed), itertools.count(1), dict.fromkeys(PLAYER_IDS, "")
    for day in (FIRST_DAY + index * DAY for index in range(DAY_COUNT)):
        pending = {}  # each player's running daily, or None if they miss the day, and its outcome
        for player_id in PLAYER_IDS:
            outcome = "W" if rng.random() < win_rate else "-"
            is_missed = outcome == "-" and rng.random() < 0.5
            record = None if is_missed else await start_daily(store, next(game_ids), player_id, day)
            if record and rng.random() < 0.6:
                await finish_daily(store, record, outcome)
                histories[player_id] += outcome
            else:
                pending[player_id] = record, outcome
        await check_streaks(store, rng, datetime.combine(day, time(23), UTC), histories)

        for player_id, (record, _outcome) in pending.items():
            histories[player_id] += "" if record else "-"
        await check_streaks(store, rng, datetime.combine(day + DAY, time(0, 30), UTC), histories)
        for player_id, (record, outcome) in pending.items():
            if record:
                await finish_daily(store, record, outcome)
                histories[player_id] += outcome


@parametrize_databases
@pytest.mark.parametrize(("age_days", "expected_streak"), [(2, 10), (3, 1)])
async def test_a_daily_that_is_running_at_the_upgrade_follows_the_current_rule(
    database_location, age_days, expected_streak
):
    load_dump(RELEASE_FIXTURES_DIRECTORY / "format-4.sql", str(database_location))
    with create_sync_engine(str(database_location)).begin() as connection:
        win_id, running_id = connection.scalars(text("SELECT id FROM games ORDER BY id LIMIT 2"))
        for game_id, day, won, streak in (
            (win_id, FIRST_DAY - age_days * DAY, True, 9),
            (running_id, FIRST_DAY, None, 1),
        ):
            values = {"day": day, "origin_id": get_daily_contest_id(day), "won": won, "streak": streak}
            connection.execute(
                update(schema.games).filter_by(id=game_id).values(player_id=99, kind="daily", **values)
            )
    async with open_store(database_location) as store:
        streaks = await store.database.execute_query(
            text("SELECT id, streak FROM games WHERE player_id = 99")
        )
        assert dict(streaks.all()) == {win_id: 9, running_id: expected_streak}
