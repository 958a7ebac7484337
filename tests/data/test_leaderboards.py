"""For random game histories, every leaderboard equals a reference implementation in Python."""

import itertools
import random
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from domain.calendar import DAY, WEEK, LeaderboardPeriod, get_last_closed_week
from domain.contests import Contest
from domain.game_record import GameRecord
from domain.modes import DAILY_MODE, PRACTICE_MODE, RANKED_MODE
from domain.scoring_status import assign_points_eligibility
from domain.seasons import SeasonCalendar
from domain.standings import PAGE_SIZE, LeaderboardFilter, LeaderboardKind
from engine.game import PlayAction, UndoAction
from engine.grades import Grade
from engine.moves import DRAW
from engine.variants import VARIANTS
from services.completion import save_game_result
from services.guilds.champions import record_weekly_champions

from ..support import find_winnable_deal, parametrize_databases

GUILD_IDS, PLAYER_IDS = (1, 2), range(1, 15)
UNLISTED_MEMBERS = {(1, 3), (2, 3), (1, 4)}
EXCLUDED_KINDS = {
    LeaderboardKind.WEEKLY,
    LeaderboardKind.CHAMPIONS,
    LeaderboardKind.RATING,
    LeaderboardKind.PUZZLES,
}


class RandomHistory:
    def __init__(self, store, seed):
        self.store, self.rng, self.ids = store, random.Random(seed), itertools.count(1)
        self.now = datetime(2026, 3, 26, 12, tzinfo=UTC) + seed * DAY
        self.finished, self.abandoned, self.season_starts = [], [], {}
        self.attributed_games = defaultdict(dict)  # each guild's games, by id
        self.members = set()

    async def simulate_day(self, new_season):
        rng, self.now = self.rng, self.now + DAY
        assert sorted(await self.store.games.list_overdue_ids(self.now, 99)) == [
            game.id for game in self.abandoned
        ]
        while self.abandoned:
            await self.finish_game(record := self.abandoned.pop(), record)
        deal = find_winnable_deal("three-pass", rng.randrange(2))._replace(grade=rng.choice([*Grade]))
        self.daily = await self.store.contests.get_or_create_contest(
            Contest.create_daily(self.now.date(), deal)
        )
        for player_id in PLAYER_IDS:
            if new_season and player_id == 7:  # halfway through the day
                assert await self.store.guilds.start_season(1, SeasonCalendar(), self.now.date())
                self.season_starts[1] = self.now.date()
            if rng.random() < 0.75:
                await self.play_game(player_id, DAILY_MODE, deal, rng.choice(GUILD_IDS))
            for _ in range(rng.choice([0, 0, 0, 1, 1, 5])):
                own_deal = find_winnable_deal(rng.choice(["half-open", "three-pass"]), rng.randrange(2))
                own_deal = own_deal._replace(grade=rng.choice([Grade.EASY, Grade.HARD]))
                await self.play_game(
                    player_id,
                    rng.choice([RANKED_MODE] * 5 + [PRACTICE_MODE]),
                    own_deal,
                    rng.choice((1, 1, 1, 2)),
                )

    async def play_game(self, player_id, mode, deal, guild_id):
        games, rng, day = self.store.games, self.rng, self.now.date()
        initial = GameRecord.from_deal(next(self.ids), player_id, guild_id, mode, day, deal)
        initial = replace(initial, origin_id=self.daily.id) if mode is DAILY_MODE else initial
        streak = await games.get_streak_before(player_id, day) + 1 if initial.mode is DAILY_MODE else 0
        initial = assign_points_eligibility(
            replace(initial, streak=streak), await games.count_scored_games(initial)
        )
        same_day_games = [
            game
            for game in self.finished
            if (game.guild_id, game.player_id, game.day, game.mode) == (guild_id, player_id, day, mode)
        ]
        assert initial.earns_points == (mode is not PRACTICE_MODE and len(same_day_games) < 3)
        await games.insert_game(initial, str(player_id), day)
        self.members.add((guild_id, player_id))
        # Earlier dailies are attributed to the guild, except those of an ended season.
        for game in self.finished:
            if (game.player_id, game.mode) == (player_id, DAILY_MODE) and game.day >= self.season_starts.get(
                guild_id, game.day
            ):
                self.attributed_games[guild_id][game.id] = game

        last, stop = initial, rng.choice([None, None, None, rng.randrange(30)])
        for _ in range(rng.choice([0, 0, 1, 4])):
            last = last.apply_action(PlayAction((DRAW,)), 1).apply_action(UndoAction(), 2)
        while moves := deal.best.line[len(last.game.line) : stop]:
            last = last.apply_action(PlayAction(moves[:1]), 3)
        if mode is DAILY_MODE and stop is not None and rng.random() < 0.5:
            self.abandoned.append(await games.save_game(initial, last))
        else:
            await self.finish_game(initial, last)

    async def finish_game(self, stored, last):
        self.finished.append(game := await save_game_result(self.store, stored, last))
        for guild_id in {DAILY_MODE: GUILD_IDS, RANKED_MODE: [game.guild_id], PRACTICE_MODE: []}[game.mode]:
            if (guild_id, game.player_id) in self.members:
                self.attributed_games[guild_id][game.id] = game

    def compute_streak(self, player_id, since=None):
        dailies = [game for game in self.finished if (game.mode, game.player_id) == (DAILY_MODE, player_id)]
        outcomes = {game.day: game.result.won for game in dailies if game.day >= (since or game.day)}
        today = self.now.date()
        days = [today - age_days * DAY for age_days in range(30, -1 if today in outcomes else 0, -1)]
        return "".join("W" if outcomes.get(day) else "-" for day in days).split("--")[-1].count("W")

    def list_visible_games(self, guild_id, season=None):
        season_start = self.season_starts.get(guild_id)
        games = (
            game
            for game in self.attributed_games[guild_id].values()
            if (guild_id, game.player_id) not in UNLISTED_MEMBERS
        )
        return [
            game for game in games if season in (None, int(bool(season_start and game.day >= season_start)))
        ]

    def compute_expected_rows(self, guild_id, kind, period, season, variant, grade):
        today, games_by_player = self.now.date(), defaultdict(list)
        in_period = {
            LeaderboardPeriod.TODAY: lambda day: day == today,
            LeaderboardPeriod.WEEK: lambda day: day.isocalendar()[:2] == today.isocalendar()[:2],
            LeaderboardPeriod.MONTH: lambda day: (day.year, day.month) == (today.year, today.month),
            LeaderboardPeriod.ALL: lambda day: True,
        }[period]
        for game in self.list_visible_games(guild_id, season):
            if (
                in_period(game.day)
                and variant in (None, game.game.variant.id)
                and grade in (None, game.grade)
            ):
                games_by_player[game.player_id].append(game)
        return rank_players(
            {
                player_id: self.compute_sort_key(guild_id, kind, player_id, games)
                for player_id, games in games_by_player.items()
            }
        )

    def compute_sort_key(self, guild_id, kind, player_id, games):
        """Return the key that orders the leaderboard `kind`. Its last element is the displayed value."""
        today, results = self.now.date(), [game.result for game in games]
        dailies = {game.day: game.result for game in games if game.mode is DAILY_MODE}
        match kind:
            case LeaderboardKind.FEWEST_MOVES:
                return max(
                    (
                        (result.clean, -result.move_count, result.move_count)
                        for result in results
                        if result.won
                    ),
                    default=None,
                )
            case LeaderboardKind.DAILY:
                return (result := dailies.get(today)) and (
                    result.points,
                    -result.move_count * result.won,
                    result.points,
                )
            case LeaderboardKind.WIN_RATE:
                return (sum(result.clean for result in results) / len(games),) if len(games) >= 5 else None
            case LeaderboardKind.POINTS:
                value = sum(result.points for result in results)
            case LeaderboardKind.WINS:
                value = sum(result.won for result in results)
            case LeaderboardKind.STREAK:
                value = (
                    self.compute_streak(player_id, self.season_starts.get(guild_id))
                    if dailies.keys() & {today, today - DAY, today - 2 * DAY}
                    else 0
                )
        return (value,) if value else None

    async def fetch_standings(self, guild_id, kind, period, season, variant, grade, *paging):
        leaderboards, today = self.store.leaderboards, self.now.date()
        if kind is LeaderboardKind.DAILY:
            return await leaderboards.get_daily_standings(guild_id, today, *paging)
        if kind is LeaderboardKind.STREAK:
            return await leaderboards.get_streak_standings(
                guild_id, self.now, self.season_starts.get(guild_id), *paging
            )
        filter_values = LeaderboardFilter(season, period.get_first_day(today), VARIANTS.get(variant), grade)
        return await leaderboards.get_filtered_standings(guild_id, kind, filter_values, *paging)


def rank_players(sort_keys):
    sort_keys = {player_id: sort_key for player_id, sort_key in sort_keys.items() if sort_key}
    return sorted(
        (1 + sum(other > sort_key for other in sort_keys.values()), player_id, sort_key[-1])
        for player_id, sort_key in sort_keys.items()
    )


@parametrize_databases
@pytest.mark.parametrize("seed", range(2))
async def test_every_leaderboard_equals_the_reference(store, seed):
    history = RandomHistory(store, seed)
    for day in range(7):
        await history.simulate_day(new_season=day == 2 + seed)
    await store.players.update_preferences(3, hidden=True)
    await store.guilds.remove_player(1, 4)

    await check_leaderboards(history)
    await check_contest(history)
    await check_champions(history)
    await check_statistics(history)


@parametrize_databases
@pytest.mark.parametrize("tied_count", [PAGE_SIZE, 14, 2 * PAGE_SIZE + 1])
async def test_every_player_tied_for_first_is_a_weekly_champion(store, tied_count):
    now = datetime(2026, 3, 26, 12, tzinfo=UTC)
    week, deal = get_last_closed_week(now), find_winnable_deal()._replace(grade=Grade.HARD)
    for player_id in range(tied_count + 2):
        last = initial = assign_points_eligibility(
            GameRecord.from_deal(player_id + 1, player_id, 1, DAILY_MODE, week, deal), 0
        )
        await store.games.insert_game(initial, str(player_id), week)
        while moves := deal.best.line[len(last.game.line) : None if player_id < tied_count else 20]:
            last = last.apply_action(PlayAction(moves[:1]), 3)
        await save_game_result(store, initial, last)
    await record_weekly_champions(store, now)
    assert [champion.player_id for champion in await store.champions.list_week_champions(1, week)] == [
        *range(tied_count)
    ]


async def check_leaderboards(history):
    periods = {*LeaderboardPeriod} - {LeaderboardPeriod.SEASON}
    filters = [
        *itertools.product(
            sorted(periods), (None, 0, 1), (None, "half-open", "three-pass"), (None, Grade.HARD)
        )
    ]
    for guild_id, kind in itertools.product(GUILD_IDS, sorted({*LeaderboardKind} - EXCLUDED_KINDS)):
        sampled_filters = history.rng.sample(filters, 12) if kind.has_filters else []
        for filter_values in [(LeaderboardPeriod.ALL, None, None, None), *sampled_filters]:
            expected, requester_id = (
                history.compute_expected_rows(guild_id, kind, *filter_values),
                history.rng.choice(PLAYER_IDS),
            )
            for page in (0, 1):
                standings = await history.fetch_standings(guild_id, kind, *filter_values, requester_id, page)
                rows = [
                    (row.rank, row.player_id, row.value)
                    for row in (*standings.rows, standings.requester_row)
                    if row
                ]
                assert rows == expected[page * PAGE_SIZE :][:PAGE_SIZE] + [
                    row for row in expected if row[1] == requester_id
                ]
                assert standings.player_count == (len(expected) if rows else 0)


async def check_contest(history):
    entries = [game for game in history.finished if game.origin_id == history.daily.id]
    for guild_id in GUILD_IDS:
        visible_entries = [
            game for game in entries if (guild_id, game.player_id) in history.members - UNLISTED_MEMBERS
        ]
        expected = rank_players({game.player_id: game.result.sort_key for game in visible_entries})
        standings = await history.store.leaderboards.get_contest_standings(
            guild_id, 0, history.daily.id, include_practice=False
        )
        assert [row[:2] for row in standings.rows] == [row[:2] for row in expected[:PAGE_SIZE]] != []


async def check_champions(history):
    week = get_last_closed_week(history.now)
    for _ in range(2):
        await record_weekly_champions(history.store, history.now)
    for guild_id in GUILD_IDS:
        season_start, points_by_player = history.season_starts.get(guild_id), defaultdict(list)
        for game in history.list_visible_games(
            guild_id, season=int(bool(season_start and season_start < week + WEEK))
        ):
            if game.mode is DAILY_MODE and week <= game.day < week + WEEK:
                points_by_player[game.player_id].append(game.result.points)
        points = {player_id: sum(sorted(dailies)[-5:]) for player_id, dailies in points_by_player.items()}
        expected = sorted(
            (player_id, total) for player_id, total in points.items() if total == max(points.values())
        )
        assert [
            (champion.player_id, champion.points)
            for champion in await history.store.champions.get_champions_page(guild_id, 0)
        ] == expected


async def check_statistics(history):
    for player_id in PLAYER_IDS:
        games = [game for game in history.attributed_games[1].values() if game.player_id == player_id]
        results = [game.result for game in games]
        stats = await history.store.stats.get_player_stats(player_id, 1, history.now)
        wins, clean = sum(result.won for result in results), sum(result.clean for result in results)
        assert stats[:4] == (len(games), wins, clean, history.compute_streak(player_id))
        assert {record.grade: record.game_count for record in stats.grades} == Counter(
            game.grade for game in games
        )
        month = [game for game in games if game.mode is DAILY_MODE and game.day.month == history.now.month]
        assert list(stats.dailies) == sorted((game.day, game.result.won, game.result.clean) for game in month)
