"""Each release's database opens without data loss in every later release. Add a dump for each format."""

from datetime import UTC, date, datetime

import pytest
from sqlalchemy import inspect, text

from data.migrations import LATEST_REVISION, upgrade_schema
from domain.contests import get_daily_contest_id
from domain.rating import RatingKind
from domain.scoring_status import get_scoring_status
from domain.standings import LeaderboardFilter, LeaderboardKind
from services.completion import save_game_result

from ..support import open_store, parametrize_databases
from .databases import RELEASE_FIXTURES_DIRECTORY, create_sync_engine, load_dump

DUMP_PATHS = sorted(RELEASE_FIXTURES_DIRECTORY.glob("*.sql"))
NOW = datetime(2027, 1, 3, 12, tzinfo=UTC)


@pytest.fixture(params=DUMP_PATHS, ids=lambda dump: dump.stem)
async def store(request, database_location):
    load_dump(request.param, database_location)
    async with open_store(database_location) as store:
        yield store


@parametrize_databases
async def test_a_released_database_opens_without_data_loss(store):
    (running,) = await store.games.list_running_games(7, 9)
    assert (running.game.move_count, running.game.undo_count, running.game.hint_count) == (3, 1, 1)
    assert running.game.table.apply_line(running.game.known_win).is_won
    preferences = await store.players.get_preferences(7)
    assert (preferences.theme, preferences.quick_play) == ("desert", True)

    contest = await store.contests.get_contest(get_daily_contest_id(NOW.date()))
    daily = await store.games.find_attempt(7, contest.id)
    assert (daily.result.won, daily.result.points) == (True, 100)
    assert (daily.deal[:3], daily.closes_at) == (contest.deal[:3], datetime(2027, 1, 4, 1, tzinfo=UTC))
    for standings, value in (
        (
            await store.leaderboards.get_filtered_standings(9, LeaderboardKind.POINTS, LeaderboardFilter()),
            100,
        ),
        (await store.leaderboards.get_streak_standings(9, NOW, None), 1),
    ):
        assert standings.rows[0][:4] == (1, 7, "Ada", value)
    assert await store.games.has_deleted_attempt(8, contest.id)
    assert (await store.guilds.get_config(9)).recap_channel_id == 5
    assert await store.guilds.restore_player(9, 8)


def open_migrated_store(database_location, format_number, *statements):
    load_dump(RELEASE_FIXTURES_DIRECTORY / f"format-{format_number}.sql", database_location)
    with create_sync_engine(database_location).begin() as connection:
        for statement in statements:
            connection.execute(text(statement))
    return open_store(database_location)


@parametrize_databases
@pytest.mark.parametrize("format_number", [1, 2])
async def test_a_replay_of_a_daily_stays_in_the_standings_of_its_contest(database_location, format_number):
    async with open_migrated_store(
        database_location,
        format_number,
        "INSERT INTO members (player_id, server_id, name) VALUES (5, 9, 'Cyd')",
        """UPDATE games SET player_id = 5, kind = 'practice', won = false, score = 0,
            origin_id = (SELECT id FROM games WHERE kind = 'daily') WHERE won IS NULL""",
    ) as store:
        standings = await store.leaderboards.get_contest_standings(
            9, 0, get_daily_contest_id(NOW.date()), include_practice=True
        )
    assert [row.name for row in standings.rows] == ["Ada", "Cyd"]


@parametrize_databases
async def test_earlier_seasons_begin_with_their_first_result(database_location):
    async with open_migrated_store(
        database_location,
        2,
        "UPDATE servers SET season = 3, season_day = '2027-01-20'",
        "UPDATE results SET season = 1",
    ) as store:
        seasons = (await store.guilds.get_config(9)).seasons
    assert seasons.start_dates == (date(2027, 1, 3), date(2027, 1, 20), date(2027, 1, 20))


@parametrize_databases
@pytest.mark.parametrize(
    ("columns", "expected_variant_id"),
    [
        ("variant = NULL, grade = 'hard'", "three-pass"),
        ("variant = 'classic', grade = 'hard'", "classic"),
        ("variant = NULL, grade = NULL", None),
    ],
)
async def test_a_guild_keeps_the_variant_that_its_difficulty_implied(
    database_location, columns, expected_variant_id
):
    async with open_migrated_store(database_location, 4, f"UPDATE servers SET {columns}") as store:
        variant = (await store.guilds.get_config(9)).variant
    assert (variant and variant.id) == expected_variant_id


@parametrize_databases
async def test_a_manager_selected_role_is_cleared_and_its_holders_await_reconciliation(database_location):
    async with open_migrated_store(
        database_location, 2, "UPDATE servers SET ping_role_id = 12, trouble = 'role-has-powers'"
    ) as store:
        config, out_of_sync_ids = (
            await store.guilds.get_config(9),
            await store.role_holders.list_out_of_sync_guild_ids(NOW.date()),
        )
    assert (config.role_ids, config.fault, out_of_sync_ids) == ([], "role-gone", {9})


@parametrize_databases
async def test_a_running_game_from_before_there_were_grades_is_played_for_points(database_location):
    async with open_migrated_store(
        database_location, 1, "UPDATE games SET earns_points = true, proven = true"
    ) as store:
        (running,), daily = (
            await store.games.list_running_games(7, 9),
            await store.contests.get_contest(get_daily_contest_id(NOW.date())),
        )
    assert (get_scoring_status(running).max_points, daily.deal.grade) == (10, "hard")  # It has had help.


@parametrize_databases
@pytest.mark.parametrize(
    ("assignments", "stays_rated"),
    [
        ("at_level = true", True),
        ("at_level = false", False),
        ("at_level = true, rating_before = 1250, rating_after = 1049, rating_number = 1", False),
    ],
    ids=["dealt at level", "a chosen grade or a daily", "rated as a loss already"],
)
async def test_only_a_game_dealt_at_its_players_level_is_still_rated_and_only_once(
    database_location, assignments, stays_rated
):
    statement = f"UPDATE games SET rated = 'games', deal_rating = 1200, {assignments} WHERE won IS NULL"
    async with open_migrated_store(database_location, 3, statement) as store:
        (running,), before = (
            await store.games.list_running_games(7, 9),
            await store.ratings.get_rating(7, RatingKind.GAMES),
        )
        finished = await save_game_result(store, running, running)
        after = await store.ratings.get_rating(7, RatingKind.GAMES)
    assert after == (before.apply_result(1200, won=False) if stays_rated else before)
    assert bool(finished.rating_change) is stays_rated


@parametrize_databases
async def test_the_upgrade_deletes_orphaned_challenges(database_location):
    async with open_migrated_store(
        database_location, 2, "UPDATE challenges SET server_id = 0, host_id = NULL, rival_id = 0"
    ) as store:
        remaining = (
            await store.challenges.get_challenge(3),
            await store.contests.get_contest(3),
            await store.games.get_game(4),
        )
    assert remaining == (None, None, None)


@parametrize_databases
async def test_the_upgrade_deletes_reviews_stored_by_an_earlier_release(database_location):
    async with open_migrated_store(database_location, 3, "UPDATE games SET review = '[true]'") as store:
        assert await store.games.get_review(1) is None


def get_schema(database_location):
    """Return the columns, primary keys and indexes of the database at `database_location`."""
    inspector, schema = inspect(create_sync_engine(database_location)), set()
    for table in inspector.get_table_names():
        schema.add((table, *inspector.get_pk_constraint(table)["constrained_columns"]))
        for column in inspector.get_columns(table):
            schema.add((table, column["name"], str(column["type"]), column["nullable"], column["default"]))
        for index in inspector.get_indexes(table):
            condition = str(index["dialect_options"].get("sqlite_where")).strip()
            schema.add((table, index["name"], *index["column_names"], index["unique"], condition))
    return schema


@pytest.mark.parametrize("version", range(1, int(LATEST_REVISION) + 1))
def test_a_dump_has_the_schema_that_its_release_wrote_and_the_migrations_build(version, tmp_path):
    with create_sync_engine(migrated_location := str(tmp_path / "migrated.db")).begin() as connection:
        upgrade_schema(connection, str(version))
    for dump in (
        RELEASE_FIXTURES_DIRECTORY / f"format-{version}.sql",
        *RELEASE_FIXTURES_DIRECTORY.glob(f"screens-{version}/database.sql"),
    ):
        load_dump(dump, location := str(tmp_path / f"{dump.stem}.db"))
        assert get_schema(location) == get_schema(migrated_location), dump


def test_the_current_format_has_a_dump():
    assert f"format-{LATEST_REVISION}" in [dump.stem for dump in DUMP_PATHS]
