"""A soak simulation of one unattended guild on the real bot, with a fault injected every few days.

After each simulated day, the champions, the champion role and the recaps are compared with the oracle.
"""

import random
import re
from collections import Counter
from copy import deepcopy
from datetime import date, timedelta
from email.utils import format_datetime
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from sqlalchemy import func, select

from data.database.backup import create_backup, restore_backup
from data.schema import metadata
from domain.contests import Contest
from runtime.application import Application

from .guild_helpers import (
    CHAMPION_ROLE_NAME,
    PING_ROLE_NAME,
    SHORT_DEAL_PAR,
    build_short_deal,
    create_role,
    get_role_names,
    select_setup_option,
    simulate_bot_removal,
    toggle_setting,
)
from .oracle import DAY, POINTS_BY_GRADE, ExpectedGame, ResultOracle

PLAYER_NAMES, PLAYERS_PER_DAY, DEAL_COUNT = ("Ada", "Ben", "Cy", "Di", "Ed", "Flo"), 2, 20
HIDDEN_PLAYER = "Flo"
OUTAGE_HOURS = (1, 75, 9 * 24 + 1, 14 * 24 + 1)  # from 00:30, so that each ends after a daily has closed
UNBOUNDED_TABLES = {"games", "results", "contests", "champions"}  # these grow with every game or week


class SoakSimulation:
    def __init__(self, harness, monkeypatch):
        self.harness, self.random, self.oracle = harness, random.Random(1), ResultOracle(HIDDEN_PLAYER)
        self.players = {name: harness.add_player(name, manager=name == "Ada") for name in PLAYER_NAMES}
        self.recap_channel, self.game_channel = map(harness.guild.create_text_channel, ("news", "arena"))
        self.manager, self.database_path = self.players["Ada"], Path(harness.store.database.name)
        self.last_recap_day, self.checked_message_count = self.today - DAY, 0
        self.clock_skew, self.check_counts = timedelta(), Counter()
        # Only the bot's clock module reads the system time, so clock skew can affect nothing else.
        system_clock = SimpleNamespace(utcnow=lambda: harness.env.now() + self.clock_skew)
        monkeypatch.setattr("bot.client.clock.discord", SimpleNamespace(utils=system_clock))
        monkeypatch.setattr(
            "bot.client.clock.time", SimpleNamespace(monotonic=lambda: harness.env.now().timestamp())
        )
        monkeypatch.setattr("bot.jobs.scheduler.get_next_half_hour", get_next_job_time)
        self.faults = [
            *(partial(self.simulate_outage, hours) for hours in OUTAGE_HOURS),
            *(partial(self.simulate_clock_skew, days) for days in (-3, 3)),
            self.simulate_backup_restore,
            self.simulate_guild_removal,
            self.delete_roles,
            self.delete_channels,
        ]

    @property
    def today(self):
        return self.harness.env.now().date()

    async def run_simulation(self, until, fault_interval_days):
        """Inject the faults in shuffled rounds until `until()` is true.

        `fault_interval_days` is the range of the number of days between two faults.
        """
        await self.start_bot()
        await self.harness.advance_clock_to(f"{self.today} 01:05")
        await self.repair_guild_config()
        await toggle_setting(self.players[HIDDEN_PLAYER], "Hide me: off")
        for player in self.players.values():
            await player.disable_quick_play()
        # Every player plays once: after a restore, the bot can remove the role only from stored players.
        await self.play_daily(PLAYER_NAMES)
        await self.advance_to_next_day()
        pending_faults = []
        while not until():
            for _ in range(self.random.choice(fault_interval_days)):
                await self.simulate_day()
            pending_faults = pending_faults or self.random.sample(self.faults, len(self.faults))
            await self.play_daily()
            await pending_faults.pop()()
            self.check_counts["faults"] += 1

    async def start_bot(self):
        harness = self.harness
        await harness.bot.stop_background_tasks()
        harness.env.application = application = Application(
            harness.store, harness.env.application.worker_pool, shard_count=1
        )
        # simcord sends no headers, so pass the login response's Date header to the clock directly.
        response = SimpleNamespace(headers={"Date": format_datetime(harness.env.now(), usegmt=True)})
        await application.clock.trace_config.on_request_end[0](None, None, SimpleNamespace(response=response))
        await harness.env.restart_bot(application.bot)
        await harness.env.advance_time(60)

    async def repair_guild_config(self):
        """Create any missing role, and configure the recap and game channels."""
        for kind, name in (("ping", PING_ROLE_NAME), ("champion", CHAMPION_ROLE_NAME)):
            if name not in self.harness.guild.roles:
                await create_role(self.manager, kind)
        await select_setup_option(self.manager, "No recap", self.recap_channel)
        await select_setup_option(self.manager, "Public in every channel", self.game_channel)

    async def play_daily(self, names=None):
        day, rng = self.today, self.random
        deal = build_short_deal(rng.randrange(DEAL_COUNT), rng.choice(list(POINTS_BY_GRADE)))
        await self.harness.store.contests.get_or_create_contest(Contest.create_daily(day, deal))
        for name in names or rng.sample(PLAYER_NAMES, PLAYERS_PER_DAY):
            player, draws = self.players[name], rng.randrange(3)
            won, hinted = rng.random() < 0.4, rng.random() < 0.15
            await player.run_command("daily")
            if hinted:
                await player.request_hint()
            await player.tap_buttons(*["Draw"] * draws)
            if won:
                await player.play_solution(deal)
            elif rng.random() < 0.6:  # otherwise the game is abandoned
                await player.resign_game()
            self.oracle.dailies.append(
                ExpectedGame(name, day, deal.grade.value, won, SHORT_DEAL_PAR + draws, hinted)
            )

    async def simulate_day(self):
        await self.play_daily()
        await self.advance_to_next_day()

    async def advance_to_next_day(self, **checks):
        await self.harness.advance_clock_to(f"{self.today + DAY} 01:05")
        await self.compare_results_with_oracle(**checks)

    async def simulate_outage(self, hours):
        await self.harness.advance_clock_to(f"{self.today + DAY} 00:30")
        await self.harness.bot.stop_background_tasks()
        await self.harness.env.advance_time(hours * 3600)
        await self.start_bot()
        await self.compare_results_with_oracle()

    async def simulate_clock_skew(self, days):
        """Start the bot with the system clock skewed by `days`, then correct it while the bot is idle."""
        self.clock_skew = days * DAY
        await self.start_bot()
        self.clock_skew = timedelta()
        await self.advance_to_next_day()

    async def simulate_backup_restore(self):
        """Restore a Thursday's or Friday's backup on Monday, which discards that week's stored champions."""
        await self.advance_to_next_day()
        while self.today.weekday() not in (3, 4):
            await self.simulate_day()
        create_backup(self.database_path, backup := self.database_path.with_name("backup.db"))
        oracle_snapshot = deepcopy(self.oracle)
        while self.today.weekday() != 0:
            await self.simulate_day()
        await self.harness.bot.stop_background_tasks()
        await self.harness.store.database.close()  # reconnects on next use
        restore_backup(backup, self.database_path)
        self.oracle = oracle_snapshot
        await self.start_bot()
        await self.compare_results_with_oracle()

    async def simulate_guild_removal(self):
        with simulate_bot_removal(self.harness):
            for _ in range(5):
                await self.advance_to_next_day(recap=False, role=False)
        await self.advance_to_next_day()

    async def delete_roles(self):
        for name in (PING_ROLE_NAME, CHAMPION_ROLE_NAME):
            self.harness.env.backend.delete_role(self.harness.guild.id, self.harness.guild.roles[name].id)
        await self.advance_to_next_day(role=False)
        assert "One of my roles was deleted" in (await self.manager.run_command("pyramid-admin setup")).text
        await self.repair_guild_config()

    async def delete_channels(self):
        for channel in (self.recap_channel, self.game_channel):
            self.harness.env.backend.delete_channel(channel.id)
        self.recap_channel, self.game_channel = map(self.harness.guild.create_text_channel, ("news", "arena"))
        self.checked_message_count = 0
        await self.advance_to_next_day(recap=False)
        panel = await self.manager.run_command("pyramid-admin setup")
        assert all(text in panel.text for text in ("was deleted", "No recap", "Public in every channel"))
        await self.repair_guild_config()

    async def compare_results_with_oracle(self, recap=True, role=True):
        last_closed_day = self.today - DAY
        sundays = [day for day in list_days(date(2026, 1, 1), last_closed_day) if day.weekday() == 6]
        champions_by_week = {
            sunday: champions for sunday in sundays if (champions := self.oracle.compute_champions(sunday))
        }
        await self.check_champions(champions_by_week)
        if role:
            holders = {
                name for name in PLAYER_NAMES if CHAMPION_ROLE_NAME in get_role_names(self.players[name])
            }
            assert holders == set(champions_by_week.get(sundays[-1], ()) if sundays else ()), self.today
            self.check_counts["days with a champion role"] += bool(holders)
        self.check_recaps(last_closed_day, champions_by_week, expected=recap)
        self.check_counts["days"] += 1

    async def check_champions(self, champions_by_week):
        for sunday in champions_by_week:
            stored = await self.harness.store.champions.list_week_champions(
                self.harness.guild.id, sunday - 6 * DAY
            )
            assert {champion.name: champion.points for champion in stored} == champions_by_week[sunday], (
                sunday
            )
        assert (await self.count_rows(["champions"]))["champions"] == sum(
            map(len, champions_by_week.values())
        )
        self.check_counts["weeks with champions"] = len(champions_by_week)

    def check_recaps(self, last_closed_day, champions_by_week, expected):
        """Assert that the recap of `last_closed_day` was posted once, with any unannounced champions."""
        messages = self.harness.get_channel_messages(self.recap_channel)
        new_messages, self.checked_message_count = messages[self.checked_message_count :], len(messages)
        unannounced_champions = [
            champions for sunday, champions in champions_by_week.items() if sunday > self.last_recap_day
        ]
        champions = unannounced_champions[-1] if unannounced_champions else {}
        visible_games = self.oracle.filter_visible_games(self.oracle.dailies)
        has_games = any(game.day == last_closed_day for game in visible_games)
        is_due = expected and last_closed_day > self.last_recap_day and (has_games or champions)
        self.last_recap_day = last_closed_day
        if not is_due:
            assert new_messages == [], self.today
            return
        recap, *pings = new_messages
        if has_games:
            assert parse_recap(recap) == self.oracle.compute_recap(last_closed_day), self.today
        assert {
            name: int(points) for name, points in re.findall(r"👑 (\w+) · (\d+)", recap.plain_text)
        } == champions
        role = self.harness.guild.roles.get(PING_ROLE_NAME)
        assert [ping.stored_message.content.split()[0] for ping in pings] == ([role.mention] if role else [])
        self.check_counts["recaps"] += 1

    async def count_rows(self, tables):
        return {
            name: (
                await self.harness.store.database.execute_query(
                    select(func.count()).select_from(metadata.tables[name])
                )
            ).scalar()
            for name in tables
        }

    async def check_table_growth(self):
        row_counts = await self.count_rows(set(metadata.tables) - UNBOUNDED_TABLES)
        assert max(row_counts.values()) <= len(PLAYER_NAMES), row_counts
        assert (await self.count_rows(["games"]))["games"] == len(self.oracle.dailies)


def parse_recap(message):
    streak = re.search(r"server's streak: (\d+)", message.plain_text)
    return (
        message.ranking,
        tuple(map(int, re.search(r"(\d+) of (\d+) players? solved", message.plain_text).groups())),
        {
            name: int(length)
            for name, length in re.findall(r"(\w+) has a streak of (\d+) dailies", message.plain_text)
        },
        int(streak[1]) if streak else 0,
    )


def get_next_job_time(now):
    """Return the next 01:00 or 13:00 after `now`. Half-hourly jobs would take longer than all the games."""
    hours = (now.replace(minute=0, second=0, microsecond=0) + timedelta(hours=n) for n in range(1, 13))
    return next(hour for hour in hours if hour.hour % 12 == 1)


def list_days(first, last):
    return [first + number * DAY for number in range((last - first).days + 1)]
