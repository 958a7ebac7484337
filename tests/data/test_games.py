import asyncio
import random
from collections import Counter
from dataclasses import replace
from datetime import date
from unittest.mock import Mock

import pytest

from data.errors import ConflictError
from domain import points
from domain.contests import Contest
from domain.game_record import GameRecord, MessageRef
from domain.modes import RANKED_MODE
from domain.scoring_status import assign_points_eligibility, finalize_result
from domain.seasons import SeasonCalendar
from domain.standings import LeaderboardFilter, LeaderboardKind
from engine.cards import shuffle_deck
from engine.deals import Deal, Solution
from engine.game import Hint, PlayAction
from engine.grades import Grade
from engine.moves import DRAW
from engine.variants import DEFAULT_VARIANT, VARIANTS
from services.completion import save_game_result

from ..support import choose_random_action, find_winnable_deal, open_store, parametrize_databases

pytestmark = parametrize_databases
TODAY = date(2026, 3, 1)


async def start_game(store, game_id=1, deal=None, player_id=7):
    record = assign_points_eligibility(
        GameRecord.from_deal(game_id, player_id, 9, RANKED_MODE, TODAY, deal or find_winnable_deal()), 0
    )
    await store.games.insert_game(record, "Ada", TODAY)
    return record


def play_winning_line(record, line):
    while not record.game.table.is_won:
        record = record.apply_action(PlayAction((line[len(record.game.line)],)), 2)
    return record


@pytest.fixture
async def second_process(store, database_location):
    async with open_store(database_location) as store:
        yield store


async def test_a_stored_game_replays_to_the_same_state(store):
    for index, variant in enumerate([*VARIANTS.values()] * 2):
        rng = random.Random(index)
        deal = (
            find_winnable_deal(variant.id) if index % 2 else Deal(variant, shuffle_deck(variant.packs, rng))
        )
        record = await start_game(store, index, deal, player_id=index)
        for tap_index in range(60):
            if (action := choose_random_action(record.game, rng)) is None:
                break
            record = await store.games.save_game(record, record.apply_action(action, 2**62 + tap_index))
            if tap_index % 6 == 0:
                assert await store.games.get_game(record.id) == record


async def test_of_two_concurrent_taps_exactly_one_is_stored(store, second_process):
    record = await start_game(store)
    for tap_index in range(0, 20, 2):
        saves = [
            each_store.games.save_game(record, record.apply_action(PlayAction((DRAW,)), tap_index + offset))
            for offset, each_store in enumerate((store, second_process))
        ]
        outcomes = await asyncio.gather(*saves, return_exceptions=True)
        assert {type(outcome) for outcome in outcomes} == {GameRecord, ConflictError}
        record = await store.games.get_game(record.id)
    assert record.game.move_count == 10


async def test_concurrent_moves_share_one_statement_and_each_has_a_version_check(store, monkeypatch):
    before = [await start_game(store, 2**62 + player, player_id=player) for player in range(4)]
    await store.players.update_preferences(0, quick_pairs=True)  # makes the first record stale
    before.append(before[-1])
    after = [
        record.apply_action(PlayAction((DRAW,)), 2**62 + 10 + tap_index)
        for tap_index, record in enumerate(before)
    ]
    monkeypatch.setattr(
        store.database, "execute_priority_write", spy := Mock(wraps=store.database.execute_priority_write)
    )

    outcomes = await asyncio.gather(
        *map(store.games.save_game, before, after, strict=False), return_exceptions=True
    )
    assert spy.call_count == 1
    assert [type(outcome) for outcome in outcomes] == [
        ConflictError,
        GameRecord,
        GameRecord,
        ConflictError,
        GameRecord,
    ]
    stored = [await store.games.get_game(record.id) for record in before[:4]]
    assert stored == [replace(before[0], version=1), outcomes[1], outcomes[2], outcomes[4]]


@pytest.mark.parametrize("ephemeral_override", [None, False, True])
async def test_a_changed_board_ref_is_stored(store, ephemeral_override):
    moved = await store.games.update_board_ref(
        await start_game(store), MessageRef(2**62 + 1, 2**62 + 3, True), 5, ephemeral_override
    )
    assert await store.games.get_game(1) == moved
    assert moved.ephemeral_override is ephemeral_override


async def test_a_player_has_one_running_ranked_game_in_a_guild(store):
    first = await start_game(store, 1)
    with pytest.raises(ConflictError):
        await start_game(store, 2)
    await save_game_result(store, first, first)
    second = await start_game(store, 2)
    assert await store.games.list_running_games(7, 9) == [second]
    assert not (await store.games.get_game(1)).result.won


async def test_the_last_move_and_its_result_are_stored_atomically(store, monkeypatch):
    record = await start_game(store)
    monkeypatch.setattr(store.results, "add_results", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        await save_game_result(store, record, play_winning_line(record, record.best_solution.line))
    assert await store.games.get_game(record.id) == record


async def test_a_win_shorter_than_the_best_known_becomes_the_best_known(store):
    deal = find_winnable_deal()
    record = await start_game(store, deal=deal._replace(best=Solution(True, (DRAW, *deal.best.line))))
    await save_game_result(store, record, play_winning_line(record, deal.best.line))
    assert (await store.games.get_game(record.id)).best_solution == Solution(
        True, deal.best.line, exact=False
    )


@pytest.mark.parametrize("hint_count", [0, 1])
async def test_a_stored_result_is_never_recomputed(store, monkeypatch, hint_count):
    deal = find_winnable_deal()._replace(grade=Grade.HARD)
    record = await start_game(store, deal=deal)
    last = record.apply_action(Hint(record.game.known_win), 1) if hint_count else record
    result = (await save_game_result(store, record, play_winning_line(last, deal.best.line))).result
    assert result.points == (10 if hint_count else 85)

    monkeypatch.setattr(points, "MIN_WIN_POINTS", 1)
    monkeypatch.setitem(points.MAX_POINTS_BY_GRADE, Grade.HARD, 2)
    reopened = await store.games.get_game(1)
    assert finalize_result(reopened).result != result
    for write in (
        save_game_result(store, reopened, reopened),
        store.games.save_par(finalize_result(reopened)),
    ):
        with pytest.raises(ConflictError):
            await write
    await store.games.record_guild_activity(7, 9, "Ada", TODAY)
    assert reopened.result == (await store.games.get_game(1)).result == result
    (row,) = (
        await store.leaderboards.get_filtered_standings(9, LeaderboardKind.POINTS, LeaderboardFilter())
    ).rows
    assert row.value == result.points


async def test_a_late_par_changes_no_result(store):
    deal = find_winnable_deal()
    record = await start_game(store, deal=deal._replace(best=Solution()))
    won = await save_game_result(store, record, play_winning_line(record, deal.best.line))
    assert (won.par, await store.games.list_ids_without_par(9)) == (None, [1])
    await store.guilds.start_season(9, SeasonCalendar(), date(2026, 3, 2))
    await store.games.save_par(won.apply_solution(deal.best))
    assert (await store.games.get_game(1)).result == won.result
    assert (
        await store.leaderboards.get_filtered_standings(9, LeaderboardKind.WINS, LeaderboardFilter(season=0))
    ).player_count == 1


async def test_of_two_concurrent_completions_exactly_one_is_recorded(store, second_process):
    record = await start_game(store)
    completions = (
        save_game_result(each_store, record, record) for each_store in (store, store, second_process)
    )
    outcomes = await asyncio.gather(*completions, return_exceptions=True)
    assert Counter(map(type, outcomes)) == {GameRecord: 1, ConflictError: 2}


async def test_a_game_left_running_across_new_seasons_counts_in_the_one_that_it_was_dealt_in(store):
    seasons = SeasonCalendar()
    record = await start_game(store)
    for day in (TODAY, date(2026, 3, 5), date(2026, 3, 9)):
        assert await store.guilds.start_season(9, seasons, day)
        assert not await store.guilds.start_season(9, seasons, day)
        seasons = seasons.add_season(day)
    await save_game_result(store, record, play_winning_line(record, record.best_solution.line))
    standings_by_season = [
        await store.leaderboards.get_filtered_standings(9, LeaderboardKind.WINS, LeaderboardFilter(season))
        for season in range(4)
    ]
    assert [standings.player_count for standings in standings_by_season] == [0, 1, 0, 0]


async def test_two_processes_never_pop_the_same_deal_and_agree_on_the_daily(store, second_process):
    deals = [find_winnable_deal(seed=seed)._replace(grade=Grade.EASY) for seed in range(6)]
    for deal in deals:
        await store.deals.add_deal(deal)
    assert await store.deals.pop_deal(DEFAULT_VARIANT, [Grade.HARD]) is None
    popped_deals = await asyncio.gather(
        *(each_store.deals.pop_deal(DEFAULT_VARIANT, Grade) for each_store in (store, second_process) * 4)
    )
    assert sorted(deal.deck for deal in popped_deals if deal) == sorted(deal.deck for deal in deals)

    proposals = [Contest.create_daily(TODAY, find_winnable_deal("three-pass", seed)) for seed in (1, 2)]
    first, second = await asyncio.gather(
        *map(
            lambda each_store, contest: each_store.contests.get_or_create_contest(contest),
            (store, second_process),
            proposals,
            strict=False,
        )
    )
    assert first == second == await store.contests.get_contest(first.id)
    assert first in proposals
