"""A crash test that sends SIGKILL at random times during concurrent games."""

import asyncio
import random
import signal
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from tests.loopback.interactions import InteractionTimeoutError
from tests.support import open_store

from .audit import check_integrity, check_statistics, get_logged_tap_ids, load_all_games
from .player import AutoPlayer, get_game_id, get_move_count, is_finished

MAX_TAPS_BEFORE_KILL = 25  # for each player


class RecordingPlayer(AutoPlayer):
    """A player that records every move and ending that the bot has acknowledged."""

    def __init__(self, member):
        super().__init__(member)
        self.acknowledged_moves, self.acknowledged_endings, self.move_taps = {}, set(), defaultdict(list)
        self.tap_count = 0

    async def play_games_until_cancelled(self):
        # The first response after a kill may include a move that was committed but never acknowledged.
        is_synchronized = False
        while True:
            board, previous_move_count, is_acknowledged = self.board, get_move_count(self.board), False
            try:
                with suppress(InteractionTimeoutError):
                    tap = await self.play_next_tap()
                    is_acknowledged = tap.uploaded
            finally:
                self.acknowledged_moves[get_game_id(board)] = get_move_count(board)
                if is_finished(board):
                    self.acknowledged_endings.add(get_game_id(board))
            if is_synchronized and is_acknowledged and get_move_count(board) > previous_move_count:
                self.move_taps[get_game_id(board)].append(tap.id)
            is_synchronized = is_acknowledged or (
                is_synchronized and get_move_count(board) == previous_move_count
            )
            self.tap_count += 1

    def check_durability(self, records_by_id):
        for game_id, move_count in self.acknowledged_moves.items():
            record, logged_tap_ids = records_by_id[game_id], get_logged_tap_ids(records_by_id[game_id])
            assert record.game.move_count >= move_count, "an acknowledged move was lost"
            assert set(self.move_taps[game_id]) <= set(logged_tap_ids), "an acknowledged move was lost"
            assert len(logged_tap_ids) == len(set(logged_tap_ids)), "a tap is applied twice"
            assert record.result or game_id not in self.acknowledged_endings, "a result is lost"


class CrashTestResult(NamedTuple):
    acknowledged_move_count: int
    finished_game_count: int
    interrupted_tap_count: int  # taps that were in flight at a kill


async def run_crash_test(discord, kill_count, player_count, postgres_url=None):
    """Kill the bot `kill_count` times while `player_count` players play.

    Raise AssertionError if any data was lost, duplicated or corrupted.
    """
    players = [RecordingPlayer(discord.create_member(f"player{index}")) for index in range(player_count)]
    location, interrupted_count = postgres_url or str(discord.database), 0
    for _ in range(kill_count):
        discord.gateway.login_count = 0  # as on a new day, or the bot would take this for a crash loop
        bot = await discord.start_bot(PYRAMID_DATABASE=location)
        for player in players:
            if player.board is None:
                await player.start_game(deals="any")
        await _play_games_and_kill_bot(bot, players)
        assert "Traceback" not in bot.output, bot.output
        interrupted_count += sum(tap.response is None for tap in discord.interactions.values())
        discord.interactions.clear()

    async with open_store(location) as store:
        records_by_id = await load_all_games(store)
        await check_statistics(store, records_by_id)
    for player in players:
        player.check_durability(records_by_id)
    if not postgres_url:
        check_integrity(location)
    return CrashTestResult(
        sum(len(taps) for player in players for taps in player.move_taps.values()),
        sum(bool(record.result) for record in records_by_id.values()),
        interrupted_count,
    )


async def _play_games_and_kill_bot(bot, players):
    def count_taps():
        return sum(player.tap_count for player in players)

    target_tap_count = count_taps() + random.randint(len(players) * 2, len(players) * MAX_TAPS_BEFORE_KILL)
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(player.play_games_until_cancelled()) for player in players]
        await bot.wait_for_condition(lambda: count_taps() >= target_tap_count)
        bot.send_signal(signal.SIGKILL)
        assert await bot.wait_for_exit() == -signal.SIGKILL  # returns only after the workers exit too
        for task in tasks:
            task.cancel()
