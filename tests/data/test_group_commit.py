"""Group commit: writes share a commit, but each succeeds or fails independently."""

import asyncio
import random
import resource
from collections import Counter

import aiosqlite
import pytest
from sqlalchemy import Column, Engine, Integer, MetaData, Table, Text, bindparam, event, select, update
from sqlalchemy.exc import IntegrityError, OperationalError

from data.database import Database
from data.database.backend import REPORT_CONCURRENCY
from data.database.sqlite import MAX_TRANSACTIONS_PER_COMMIT

from ..support import parametrize_databases

counters = Table(
    "counters",
    MetaData(),
    Column("id", Integer, primary_key=True),
    Column("n", Integer),
    Column("note", Text),
)
_MATCHES_ROW = counters.c.id == bindparam("row_id")
INCREMENT_COUNTER = update(counters).where(_MATCHES_ROW).values(n=counters.c.n + 1).returning(counters.c.n)
SELECT_COUNTER = select(counters.c.n).where(_MATCHES_ROW)
ROW_COUNT = 40


class CommitSpy:
    """A spy that counts SQLite's commits and can block them."""

    def __init__(self):
        self.commit_count, self.unblocked, self.commit_started = 0, asyncio.Event(), asyncio.Event()
        self.unblocked.set()

    async def start_blocked_write(self, database):
        self.unblocked.clear()
        self.commit_started.clear()
        task = asyncio.create_task(increment_counter(database, 0))
        await self.commit_started.wait()
        return task


@pytest.fixture
def commit_spy(monkeypatch):
    commit_spy, real_commit = CommitSpy(), aiosqlite.Connection.commit

    async def commit_transaction_when_unblocked(connection):
        commit_spy.commit_count += 1
        commit_spy.commit_started.set()
        await commit_spy.unblocked.wait()
        await real_commit(connection)

    monkeypatch.setattr(aiosqlite.Connection, "commit", commit_transaction_when_unblocked)
    return commit_spy


@pytest.fixture
async def database(database_location, commit_spy):
    database = await Database.from_location(database_location)
    await database.run_transaction(lambda connection: connection.run_sync(counters.create))
    await database.execute_statements(
        counters.insert().values([{"id": row_id, "n": 0} for row_id in range(ROW_COUNT)])
    )
    yield database
    commit_spy.unblocked.set()
    await database.close()


async def increment_counter(database, row_id):
    return (await database.execute_priority_write(INCREMENT_COUNTER, {"row_id": row_id})).scalar()


async def increment_counter_in_transaction(database, row_id, callback=None):
    async def run_statements(connection):
        await connection.execute(INCREMENT_COUNTER, {"row_id": row_id})
        if callback:
            await callback(connection)

    await database.run_transaction(run_statements)


async def read_counters(database):
    return +Counter(dict((await database.execute_query(select(counters.c.id, counters.c.n))).all()))


async def insert_duplicate_key(connection):
    await connection.execute(counters.insert().values(id=ROW_COUNT - 1))


async def test_writes_that_arrive_during_a_sync_share_the_next_and_wait_for_it(database, commit_spy):
    commit_spy.commit_count, batch_size = 0, MAX_TRANSACTIONS_PER_COMMIT
    first = await commit_spy.start_blocked_write(database)
    rest = [
        asyncio.create_task(write_row(database, 1))
        for write_row in (increment_counter, increment_counter_in_transaction) * batch_size
    ]
    await asyncio.sleep(0.2)

    assert await read_counters(database) == {}
    assert not any(task.done() for task in (first, *rest))
    commit_spy.unblocked.set()
    await asyncio.gather(first, *rest)
    assert (commit_spy.commit_count, await read_counters(database)) == (2, {0: 1, 1: 2 * batch_size})


async def test_a_priority_write_precedes_queued_transactions(database):
    transactions = [
        asyncio.create_task(increment_counter_in_transaction(database, 1))
        for _ in range(5 * MAX_TRANSACTIONS_PER_COMMIT)
    ]
    await transactions[0]
    await increment_counter(database, 0)
    assert not transactions[-1].done()
    await asyncio.gather(*transactions)


async def test_no_other_process_can_write_between_a_transactions_read_and_its_write(
    database, database_location
):
    async def run_statements(connection):
        await connection.execute(SELECT_COUNTER, {"row_id": 0})
        async with aiosqlite.connect(database_location, timeout=0) as other:
            await other.execute("UPDATE counters SET n = 1")

    with pytest.raises(aiosqlite.OperationalError, match="locked"):
        await database.run_transaction(run_statements)


async def test_writes_queued_behind_a_locked_file_share_one_timeout(database, database_location, monkeypatch):
    async def get_busy_timeout(connection):
        return (await connection.exec_driver_sql("PRAGMA busy_timeout")).scalar()

    def record_busy_timeout(context):
        cursor = context.connection.connection.cursor()
        cursor.execute("PRAGMA busy_timeout")
        busy_timeouts.append(cursor.fetchone()[0])

    busy_timeouts = []  # in milliseconds, of each attempt that failed
    monkeypatch.setattr("data.database.sqlite.DATABASE_TIMEOUT", 0.05)
    event.listen(Engine, "handle_error", record_busy_timeout)
    try:
        async with aiosqlite.connect(database_location) as other:
            await other.execute("BEGIN IMMEDIATE")
            writes = [
                increment_counter_in_transaction(database, 1) for _ in range(3 * MAX_TRANSACTIONS_PER_COMMIT)
            ]
            errors = await asyncio.gather(*writes, increment_counter(database, 2), return_exceptions=True)
    finally:
        event.remove(Engine, "handle_error", record_busy_timeout)
    assert all("locked" in str(error) for error in errors)
    assert busy_timeouts == [50, 0, 0]

    assert await increment_counter(database, 0) == 1
    assert await database.run_transaction(get_busy_timeout) == 50
    await database.purge_deleted_rows()
    assert await database.run_transaction(get_busy_timeout) == 50


@parametrize_databases
async def test_a_failed_transaction_rolls_back_only_its_own_changes(database):
    outcomes = await asyncio.gather(
        increment_counter(database, 2),
        increment_counter_in_transaction(database, 1),
        increment_counter_in_transaction(database, 3, insert_duplicate_key),
        increment_counter_in_transaction(database, 4),
        increment_counter_in_transaction(database, 5, insert_duplicate_key),
        increment_counter(database, ROW_COUNT),
        return_exceptions=True,
    )
    assert [type(outcomes.pop(index)) for index in (4, 2)] == [IntegrityError, IntegrityError]
    assert outcomes == [1, None, None, None]
    assert await read_counters(database) == {1: 1, 2: 1, 4: 1}


@parametrize_databases
async def test_cancellation_loses_no_acknowledged_write_and_leaves_no_partial_one(database):
    rng = random.Random(1)

    async def increment_two_counters(row_id):
        await increment_counter_in_transaction(
            database,
            row_id,
            lambda connection: connection.execute(INCREMENT_COUNTER, {"row_id": row_id + 10}),
        )

    async def write_row(row_id):
        await (increment_two_counters(row_id) if row_id < 10 else increment_counter(database, row_id))

    acknowledged, cancelled = Counter(), Counter()
    for _ in range(40):
        tasks = {row_id: asyncio.create_task(write_row(row_id)) for row_id in (*range(6), *range(20, 26))}
        for task in rng.sample(list(tasks.values()), 6):
            await asyncio.sleep(rng.choice((0, 0, 0.001)))
            task.cancel()
        await asyncio.wait(tasks.values())
        for row_id, task in tasks.items():
            (cancelled if task.cancelled() else acknowledged)[row_id] += 1
            assert task.cancelled() or task.exception() is None

    stored = await read_counters(database)
    assert cancelled
    assert all(
        acknowledged[row_id] <= stored[row_id] <= acknowledged[row_id] + cancelled[row_id] for row_id in tasks
    )
    assert all(stored[row_id] == stored[row_id + 10] for row_id in range(6))


async def test_closing_waits_for_a_write_whose_caller_was_cancelled(database, commit_spy):
    (await commit_spy.start_blocked_write(database)).cancel()
    closing = asyncio.create_task(database.close())
    await asyncio.sleep(0.05)
    assert not closing.done()
    commit_spy.unblocked.set()
    await closing
    assert await read_counters(database) == {0: 1}


@pytest.mark.parametrize("megabytes", [0, 8], ids=["at the commit", "in mid-transaction"])
async def test_on_a_full_disk_every_write_fails_and_later_ones_succeed(database, commit_spy, megabytes):
    async def insert_large_row(connection):
        await connection.execute(counters.insert().values(id=ROW_COUNT, n=1, note="x" * (megabytes << 20)))
        await connection.execute(INCREMENT_COUNTER, {"row_id": 4})

    first = await commit_spy.start_blocked_write(database)
    group = asyncio.gather(
        first,
        increment_counter_in_transaction(database, 1),
        increment_counter_in_transaction(database, 2, insert_large_row),
        increment_counter(database, 3),
        return_exceptions=True,
    )
    await asyncio.sleep(0.1)
    original_limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, original_limits[1]))
    try:
        commit_spy.unblocked.set()
        outcomes = await group
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, original_limits)
    assert all(isinstance(outcome, OperationalError) for outcome in outcomes)
    await asyncio.gather(increment_counter(database, 5), increment_counter_in_transaction(database, 6))
    assert await read_counters(database) == {5: 1, 6: 1}


@parametrize_databases
async def test_reports_are_serialized_per_requester_and_do_not_block_queries(database):
    started_ids, release_event = [], asyncio.Event()

    async def run_report(requester_id):
        async with database.open_report_connection(requester_id) as connection:
            started_ids.append(requester_id)
            await release_event.wait()
            return len([row async for row in await connection.stream(select(counters))])

    other_ids = range(2, REPORT_CONCURRENCY + 2)
    reports = asyncio.gather(*map(run_report, [1, 1, 1, *other_ids]))
    async with asyncio.timeout(10):
        while len(started_ids) < REPORT_CONCURRENCY:
            await asyncio.sleep(0.01)
    assert sorted(started_ids) == [1, *other_ids[:-1]]
    assert (await increment_counter(database, 0), await read_counters(database)) == (1, {0: 1})
    release_event.set()
    assert set(await reports) == {ROW_COUNT}


@parametrize_databases
async def test_a_partly_read_stream_leaves_no_stale_snapshot_for_the_next_report(database):
    async with database.open_report_connection(1) as connection:
        stream = await connection.stream(select(counters))
        await stream.fetchone()
    await increment_counter(database, 0)
    assert (await database.execute_report(1, SELECT_COUNTER.params(row_id=0))).scalar() == 1
