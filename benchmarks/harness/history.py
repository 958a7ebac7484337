"""A generator of finished games, for benchmarks that need a large database."""

import random
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, date, datetime, time
from itertools import product

from data.database import Database
from data.mappers import ColumnValues, serialize_game, serialize_rating
from data.repositories.contests import serialize_contest
from domain.calendar import DAILY_SPECS_BY_WEEKDAY, DAY, get_last_closed_week, get_week_start
from domain.contests import Contest, get_daily_contest_id
from domain.duels import DuelOutcome
from domain.game_record import GameRecord
from domain.modes import CHALLENGE_MODE, DAILY_MODE, RANKED_MODE, GameMode
from domain.points import MAX_POINTS_BY_GRADE, MIN_WIN_POINTS
from domain.rating import MIN_DEVIATION, Rating, RatingKind
from domain.scoring_status import finalize_result
from domain.streaks import get_streak_cutoff
from engine.game import PlayAction
from engine.grades import Grade, get_grades
from engine.variants import DAILY_VARIANT, DEFAULT_VARIANT, VARIANTS
from tests.support import find_winnable_deal

LARGE_GUILD_ID = 1  # has a tenth of the games, and one player per 100 stored games
FIRST_PLAYER_ID = FIRST_GAME_ID = 10**17
SEASON_LENGTH_DAYS = 30
# A small history spans fewer days, or the daily and weekly leaderboards would be empty.
MIN_HISTORY_GAMES, GAMES_PER_DAY = 5000, 1000
MIN_HISTORY_DAYS, MAX_HISTORY_DAYS = 15, 90

type TableRows = Iterator[tuple[str, ColumnValues]]


def get_large_guild_player_ids(games: int) -> range:
    return range(FIRST_PLAYER_ID, FIRST_PLAYER_ID + games // 100)


async def seed_database(file: str, games: int) -> None:
    """Create the SQLite database `file`, which must not exist, with `games` finished games."""
    await (await Database.from_location(file)).close()
    days = min(max(games // GAMES_PER_DAY, MIN_HISTORY_DAYS), MAX_HISTORY_DAYS)
    rows = HistoryGenerator(games, days, datetime.now(UTC)).generate_rows()
    statements = dict[str, str]()
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("PRAGMA journal_mode = OFF")
        connection.execute("PRAGMA cache_size = -500000")
        for table, row in rows:
            if table not in statements:
                statements[table] = f"INSERT INTO {table} ({', '.join(row)}) VALUES (:{', :'.join(row)})"
            connection.execute(statements[table], row)


class HistoryGenerator:
    """A source of rows with random results. Each game has a full log, so the file size is realistic."""

    def __init__(self, games: int, days: int, now: datetime) -> None:
        self._game_count, self._day_count, self._now = games, days, now
        self._first_day = now.date() - (days - 1) * DAY
        self._rng, self._deal = random.Random(games), find_winnable_deal(DAILY_VARIANT.id)
        self._streaks = dict[tuple[int, date], int]()
        self._last_played = dict[tuple[int, int], date]()
        self._weekly_points = dict[tuple[int, date], Counter[int]]()
        self._rated_game_counts = Counter[int]()
        record = GameRecord.from_deal(0, 0, 0, RANKED_MODE, date.min, self._deal)
        for index, move in enumerate(self._deal.best.line):
            if not record.game.table.is_won and record.game.line[index : index + 1] != (move,):
                record = record.apply_action(PlayAction((move,)), FIRST_GAME_ID * 10 + index)
        self._template = serialize_game(finalize_result(record))

    def generate_rows(self) -> TableRows:
        for day in (self._first_day + index * DAY for index in range(self._day_count)):
            deal = self._deal._replace(grade=DAILY_SPECS_BY_WEEKDAY[day.weekday()].grade)
            yield "contests", serialize_contest(Contest.create_daily(day, deal))
        for index in range(0, self._game_count, 2):
            yield from self._generate_game_pair(index)
        for (player_id, guild_id), day in self._last_played.items():
            yield (
                "members",
                {"player_id": player_id, "server_id": guild_id, "name": f"{player_id:x}", "played_on": day},
            )
        yield from self._generate_ratings()
        yield from self._generate_guilds()

    def _generate_game_pair(self, index: int) -> TableRows:
        rng, player_count = self._rng, len(get_large_guild_player_ids(self._game_count))
        guild_id = LARGE_GUILD_ID if index % 20 == 0 else rng.randrange(2, 2 + player_count // 10)
        member_indexes = rng.sample(range(player_count if guild_id == LARGE_GUILD_ID else 90), 2)
        player_ids = [
            FIRST_PLAYER_ID + (guild_id - LARGE_GUILD_ID) * max(player_count, 90) + member_index
            for member_index in member_indexes
        ]
        day = self._first_day + index * self._day_count // self._game_count * DAY
        challenge_id = FIRST_GAME_ID * 2 + index if rng.random() < 0.05 else None
        if challenge_id:
            yield from self._generate_challenge(challenge_id, guild_id, player_ids, day)
        for game_id, player_id in enumerate(player_ids, FIRST_GAME_ID + index):
            daily = rng.random() < 0.4 and (player_id, day) not in self._streaks
            mode = CHALLENGE_MODE if challenge_id else DAILY_MODE if daily else RANKED_MODE
            yield from self._generate_game(game_id, player_id, guild_id, day, mode, challenge_id)

    def _generate_game(
        self, game_id: int, player_id: int, guild_id: int, day: date, mode: GameMode, origin_id: int | None
    ) -> TableRows:
        rng, streak = self._rng, 0
        won, variant = rng.random() < 0.7, DAILY_VARIANT
        if mode is RANKED_MODE:
            variant = rng.choice([DEFAULT_VARIANT] * 9 + [*VARIANTS.values()])
        grade, clean = rng.choice(get_grades(variant)), won and rng.random() < 0.5
        if mode is DAILY_MODE:
            origin_id, grade = get_daily_contest_id(day), DAILY_SPECS_BY_WEEKDAY[day.weekday()].grade
            streak = 1 + (
                self._streaks.get((player_id, day - DAY))
                or self._streaks.get((player_id, get_streak_cutoff(day)), 0)
            )
            self._streaks[player_id, day] = streak if won else 0
        points = MAX_POINTS_BY_GRADE[grade] - rng.randrange(10) if clean else MIN_WIN_POINTS if won else 0
        shared_columns = {
            "server_id": guild_id,
            "player_id": player_id,
            "day": day,
            "variant": variant.id,
            "grade": grade,
        }
        shared_columns |= {
            "won": won,
            "clean": clean,
            "moves": rng.randint(28, 90),
            "points": points * mode.counts_in_stats,
        }
        game_columns = {
            "id": game_id,
            "kind": mode.id,
            "streak": streak,
            "origin_id": origin_id,
            "earns_points": mode.counts_in_stats,
        }
        game_columns |= {"cleared": 28 if won else rng.randrange(28)}
        kind = rng.choice([*RatingKind])  # so that both rating leaderboards have recent players
        rating_columns = {"rated": kind, "rating_before": rng.randrange(1200, 1500), "rating_after": 1350}
        self._rated_game_counts[player_id] += mode is DAILY_MODE
        rating_columns |= {"rating_number": self._rated_game_counts[player_id]}
        if mode is not DAILY_MODE:
            rating_columns = dict.fromkeys(rating_columns)
        yield "games", self._template | shared_columns | game_columns | rating_columns
        self._last_played[player_id, guild_id] = day
        if mode.counts_in_stats:
            season = (day - self._first_day).days // SEASON_LENGTH_DAYS
            yield (
                "results",
                shared_columns | {"game_id": game_id, "season": season, "daily": mode is DAILY_MODE},
            )
            self._weekly_points.setdefault((guild_id, get_week_start(day)), Counter())[player_id] += points

    def _generate_challenge(
        self, challenge_id: int, guild_id: int, player_ids: list[int], day: date
    ) -> TableRows:
        midnight = datetime.combine(day, time(), UTC)
        deal = self._deal._replace(grade=Grade.MEDIUM)
        yield "contests", serialize_contest(Contest(challenge_id, CHALLENGE_MODE, deal, day, midnight))
        row: ColumnValues = {
            "id": challenge_id,
            "server_id": guild_id,
            "host_id": player_ids[0],
            "rival_id": player_ids[1],
        }
        row |= dict.fromkeys(("open_to_all", "channel_id", "message_id", "private"), 0)
        row |= dict.fromkeys(("pinged", "settled", "announced"), True)
        yield "challenges", row | {"outcome": self._rng.choice([*DuelOutcome])}

    def _generate_ratings(self) -> TableRows:
        for player_id, kind in product(self._rated_game_counts, RatingKind):
            rating = Rating(self._rng.gauss(1350, 200), MIN_DEVIATION, game_count=self._rng.randrange(1, 100))
            yield "ratings", {"player_id": player_id, "kind": kind} | serialize_rating(rating)

    def _generate_guilds(self) -> TableRows:
        season, last_closed_week = (
            (self._day_count - 1) // SEASON_LENGTH_DAYS,
            get_last_closed_week(self._now),
        )
        season_starts = " ".join(
            str(self._first_day + (index + 1) * SEASON_LENGTH_DAYS * DAY) for index in range(season)
        )
        for guild_id in {guild_id for _, guild_id in self._last_played}:
            yield "servers", {"id": guild_id, "seasons": season_starts, "crowned_week": last_closed_week}
        for (guild_id, week), points in self._weekly_points.items():
            if week <= last_closed_week:
                ((player_id, top_score),) = points.most_common(1)
                yield (
                    "champions",
                    {"server_id": guild_id, "week": week, "player_id": player_id, "points": top_score},
                )
