"""PostgreSQL: concurrent processes, connection pooling and outages."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime

import psycopg

from domain.calendar import DAY, get_oldest_open_day
from domain.contests import Contest
from domain.game_record import GameRecord
from domain.modes import DAILY_MODE
from engine.cards import shuffle_deck
from engine.deals import Deal
from engine.variants import DAILY_VARIANT
from tests.loopback.guilds import generate_guild_id
from tests.loopback.ids import generate_snowflake
from tests.loopback.limits import BUTTON
from tests.loopback.polling import send_in_batches, wait_until
from tests.support import open_store

from .audit import check_statistics, get_logged_tap_ids, load_all_games
from .decks import DECK
from .monitoring import fetch_health, find_free_port
from .pgbouncer import run_pgbouncer
from .player import AutoPlayer, get_game_id, get_move_count, is_finished
from .proxy import TcpProxy

# Raises PostgreSQL's disk_full error as late as possible: at commit.
DISK_FULL_TRIGGER_SQL = """
    CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
    CREATE CONSTRAINT TRIGGER no_space AFTER INSERT OR UPDATE ON games
        INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION no_space()
"""


async def start_bots_concurrently(discord, *environments):
    """Spawn a bot for each of `environments`, and release their logins together so that they race."""
    with (
        discord.faults.pause_requests("fetch_application") as first,
        discord.faults.pause_requests("fetch_application") as second,
    ):
        bots = [await discord.spawn_process(**environment) for environment in environments]
        await wait_until(
            lambda: (first.is_set() and second.is_set()) or not all(bot.is_running for bot in bots)
        )
    for bot in bots:
        await bot.wait_for_condition(lambda: len(discord.gateway.connected_sessions) == len(bots))
    return bots


async def test_two_processes_racing_on_the_same_games_lose_and_duplicate_no_moves(discord, postgres_url):
    bots = await start_bots_concurrently(discord, *[{"PYRAMID_DATABASE": postgres_url}] * 2)
    discord.gateway.round_robin = True
    members = [discord.create_member(name) for name in ("ada", "ben", "cyd")]
    async with open_store(postgres_url) as store:
        for member in members:
            await store.players.update_preferences(member.id, quick_pairs=False)  # so that a tap is one move
    players = [await AutoPlayer(member).start_game(deals="any") for member in members]

    draws = {player: [player.tap_button("Draw") for _ in range(8)] for player in players}
    discord.gateway.round_robin = False  # from here on, both processes get every tap
    for player in players:
        draws[player] += [player.tap_button("Draw") for _ in range(4)]
    await asyncio.gather(*(tap for taps in draws.values() for tap in taps))

    async with open_store(postgres_url) as store:
        for player in players:
            await player.request_resignation()
            await asyncio.gather(player.tap_button("Yes, give up"), player.tap_button("Yes, give up"))
        await asyncio.gather(*(bot.stop_process() for bot in bots))
        records_by_id = await load_all_games(store)
        await check_statistics(store, records_by_id)
    for player, taps in draws.items():
        record = records_by_id[get_game_id(player.board)]
        assert sorted(get_logged_tap_ids(record)) == [tap.id for tap in taps]
        assert record.game.move_count == record.result.move_count == 12
    assert not any("Traceback" in bot.output for bot in bots)


async def test_two_shard_ranges_share_one_daily_and_post_each_recap_once(discord, postgres_url):
    channels = [discord.create_channel(generate_guild_id(index % 2, 2)) for index in range(6)]
    day = get_oldest_open_day(datetime.now(UTC)) - DAY
    async with open_store(postgres_url) as store:
        daily = await store.contests.get_or_create_contest(
            Contest.create_daily(day, Deal(DAILY_VARIANT, shuffle_deck()))
        )
        for channel in channels:
            await store.guilds.update_config(
                channel.guild_id, recap_channel_id=channel.id, recap_day=day - DAY
            )
            attempt = GameRecord.from_deal(
                generate_snowflake(), generate_snowflake(), channel.guild_id, DAILY_MODE, day, daily.deal
            )
            await store.games.insert_game(replace(attempt, origin_id=daily.id), "ada", day)

    shared_settings = {"PYRAMID_DATABASE": postgres_url, "PYRAMID_SHARD_COUNT": 2}
    bots = await start_bots_concurrently(
        discord, shared_settings | {"PYRAMID_SHARDS": 0}, shared_settings | {"PYRAMID_SHARDS": 1}
    )
    await wait_until(lambda: all(channel.messages for channel in channels))
    dailies = await asyncio.gather(
        *(discord.create_member(channel=channel).run_command("pyramid daily") for channel in channels)
    )
    await asyncio.gather(*(bot.stop_process() for bot in bots))

    assert {daily.delivery_count for daily in dailies} == {1}
    assert len({daily.reply.alt_text for daily in dailies}) == 1
    assert discord.request_counts["create_message"] == len(channels)
    assert not any("Traceback" in bot.output for bot in bots)


async def test_transferred_game_continues_and_survives_an_outage(discord, postgres_url):
    bot = await discord.start_bot()
    ada = await AutoPlayer(discord.create_member()).start_game(deck=DECK)
    await ada.tap_button("Draw")
    await bot.stop_process()
    trial_bot = await discord.start_bot(PYRAMID_DATABASE=postgres_url)
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        await trial_bot.wait_for_condition(lambda: connection.execute("SELECT 1 FROM ready_deals").fetchone())
    await trial_bot.stop_process()
    transfer = await discord.spawn_process("transfer", "pyramid.db", PYRAMID_DATABASE=postgres_url)
    assert await transfer.wait_for_exit() == 0
    assert "games: 1 row" in transfer.output

    proxy, port = TcpProxy(postgres_url), find_free_port()
    url = proxy.url.set(password=proxy.url.password or "hunter2")
    async with proxy:
        bot = await discord.start_bot(
            PYRAMID_DATABASE=url.render_as_string(hide_password=False), PYRAMID_MONITOR_PORT=port
        )
        await ada.tap_button("Draw")
        assert get_move_count(ada.board) == 2

    reply = (await ada.tap_button("K♣")).reply
    assert reply.is_ephemeral
    assert "try again" in reply.text
    assert await fetch_health(port) == (503, {"gateway": True, "database": False})

    async with proxy:
        await ada.tap_button("K♣")
        assert get_move_count(ada.board) == 3
        assert (await fetch_health(port))[0] == 200
        await bot.stop_process()
    assert "hunter2" not in bot.output
    assert "The database is failing" in bot.output and "Traceback" not in bot.output


async def test_full_disk_gets_an_error_message_and_loses_no_data(discord, postgres_url):
    bot = await discord.start_bot(PYRAMID_DATABASE=postgres_url)
    ada = await AutoPlayer(discord.create_member()).start_game(deck=DECK)
    await ada.tap_button("Draw")

    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute(DISK_FULL_TRIGGER_SQL)
        for request in (
            ada.tap_button("K♣"),
            discord.create_member("ben").run_command("pyramid play", deck=DECK),
        ):
            assert "try again" in (await request).reply.text
        assert get_move_count(ada.board) == 1
        connection.execute("DROP TRIGGER no_space ON games")

    await ada.tap_button("K♣")
    await bot.stop_process()
    async with open_store(postgres_url) as store:
        (records_by_id,) = (await load_all_games(store)).values()
    assert records_by_id.game.move_count == get_move_count(ada.board) == 2


async def test_whole_games_are_played_through_pgbouncer_in_transaction_mode(discord, postgres_url):
    async with run_pgbouncer(postgres_url) as url:
        bot = await discord.start_bot(PYRAMID_DATABASE=f"{url}?pgbouncer=true")
        players = await asyncio.gather(
            *(AutoPlayer(discord.create_member(f"p{index}")).start_game() for index in range(4))
        )
        await asyncio.gather(*(player.finish_game() for player in players))
        for command in ("pyramid leaderboard", "pyramid stats"):
            await players[0].member.run_command(command)
        await bot.stop_process()
    assert " ERROR " not in bot.output
    async with open_store(postgres_url) as store:
        records_by_id = await load_all_games(store)
    assert all(
        is_finished(player.board) and records_by_id[get_game_id(player.board)].result for player in players
    )


async def test_blocked_leaderboard_queries_do_not_block_other_guilds(discord, postgres_url):
    discord.checks_schema = False  # validation would dominate the test's time
    await discord.start_bot(PYRAMID_DATABASE=postgres_url)
    ada = await AutoPlayer(
        discord.create_member(channel=discord.create_channel(generate_guild_id()))
    ).start_game(deck=DECK)
    with psycopg.connect(postgres_url) as connection:
        connection.execute("LOCK TABLE results")  # simulates a slow query over a large guild's results
        interactions = await send_in_batches(
            discord.create_member().run_command("pyramid leaderboard") for _ in range(300)
        )
        await ada.tap_button("Draw")
        assert get_move_count(ada.board) == 1
        assert (await ada.member.run_command("pyramid settings")).reply.get_components(BUTTON)
        blocked = connection.execute(
            "SELECT count(*) FROM pg_locks WHERE relation = 'results'::regclass AND NOT granted"
        )
        assert blocked.fetchone() == (1,)
    assert not any("busy" in interaction.reply.text for interaction in await asyncio.gather(*interactions))
