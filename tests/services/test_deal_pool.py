import asyncio
from contextlib import asynccontextmanager
from datetime import UTC, date, datetime
from functools import partial

import pytest

from data.repositories.deals import DealCategory
from domain.calendar import DAY
from domain.contests import Contest, get_daily_contest_id
from domain.deal_rating import MAX_RATING_DISTANCE, RATING_BAND_CENTRES, get_rating_band
from domain.rating import Rating
from engine.dealing import compute_grade
from engine.grades import RATED, Grade, get_grades
from engine.table import Table
from engine.variants import DAILY_VARIANT, DEFAULT_VARIANT, VARIANTS
from services.game_start.deal_pool import TARGET_POOL_SIZES, DealPool

from ..bot.guild_helpers import build_short_deal
from ..loopback.polling import wait_until
from ..support import find_winnable_deal, parametrize_databases

MONDAY = date(2026, 1, 5)
NOON = datetime(2026, 1, 5, 12, tzinfo=UTC)


@pytest.fixture
def deal_pool(store, worker_pool):
    return DealPool(store, worker_pool)


async def store_deals(store, *grades):
    for seed, grade in enumerate(grades):
        await store.deals.add_deal(find_winnable_deal(DAILY_VARIANT.id, seed)._replace(grade=grade))


@asynccontextmanager
async def run_refill_task(deal_pool, clock=lambda: NOON):
    task = asyncio.create_task(deal_pool.run_refill_loop(clock))
    try:
        yield
    finally:
        while task.cancel():
            await asyncio.wait([task], timeout=1)


def test_every_requestable_grade_has_a_target_pool_size():
    assert {category for category in TARGET_POOL_SIZES if category.grade} == {
        DealCategory(variant, grade) for variant in VARIANTS.values() for grade in get_grades(variant)
    }


async def test_the_pool_generates_deals_and_replaces_those_taken(store, deal_pool, monkeypatch):
    target_sizes = {
        DealCategory(DEFAULT_VARIANT, Grade.EASY): 2,
        DealCategory(DAILY_VARIANT, Grade.MEDIUM): 1,
    }
    monkeypatch.setattr("services.game_start.deal_pool.TARGET_POOL_SIZES", target_sizes)
    await store_deals(store, Grade.EASY, Grade.MEDIUM)  # for the two dailies
    decks = set()
    async with run_refill_task(deal_pool):
        for category in [*target_sizes] * 2:
            await wait_until(
                store.deals.count_ready_deals,
                lambda ready_counts: all(
                    ready_counts[category.key] == target_sizes[category] for category in target_sizes
                ),
            )
            variant, deck, best, grade, rating = await deal_pool.acquire_deal(
                category.variant, category.grade, pytest.fail
            )
            assert (DealCategory(variant, grade), rating is not None) == (category, variant == DAILY_VARIANT)
            assert compute_grade(variant, deck) == grade
            assert Table.from_deck(variant, deck).apply_line(best.line).is_won
            decks.add(deck)
    assert len(decks) == 4


async def test_a_missing_grade_is_not_substituted_with_another_grade(store, deal_pool):
    await store_deals(store, Grade.HARD)
    wait_calls = []
    deal = await deal_pool.acquire_deal(DAILY_VARIANT, Grade.EASY, lambda: wait_calls.append(True))
    assert wait_calls
    assert deal.grade == compute_grade(DAILY_VARIANT, deal.deck) == Grade.EASY
    assert (await deal_pool.acquire_deal(DAILY_VARIANT, Grade.HARD, pytest.fail)).grade == Grade.HARD


async def test_the_nearest_ready_grade_is_dealt_and_then_an_easy_deal_is_generated(store, deal_pool):
    for grade in (Grade.HARD, Grade.EXPERT):
        await store.deals.add_deal(find_winnable_deal()._replace(grade=grade))
    acquire_deal = partial(deal_pool.acquire_nearest_deal, DEFAULT_VARIANT, Grade.MEDIUM)
    assert (await acquire_deal(pytest.fail)).grade == Grade.HARD
    assert (await acquire_deal(lambda: None)).grade == Grade.EASY


@parametrize_databases
async def test_a_rated_deal_is_generated_if_none_is_near_the_target_rating(store, deal_pool):
    target_rating = Rating().target_deal_rating
    for rating in (target_rating - MAX_RATING_DISTANCE - 1, target_rating + MAX_RATING_DISTANCE + 1):
        await store.deals.add_deal(build_short_deal(rating)._replace(rating=rating))
    deal = await deal_pool.acquire_deal(DAILY_VARIANT, RATED, lambda: None, player_id=1)
    assert abs(deal.rating - target_rating) <= MAX_RATING_DISTANCE
    assert (await store.deals.count_ready_deals())["three-pass/hard"] == 2


async def test_the_dailies_go_from_easy_on_monday_to_expert_on_sunday(store, deal_pool):
    await store_deals(store, *[*Grade] * 2)
    week = [(await deal_pool.get_or_create_daily(MONDAY + day_offset * DAY)).deal for day_offset in range(7)]
    assert [deal.grade for deal in week] == ["easy", "medium", "medium", "hard", "hard", "easy", "expert"]
    assert len({deal.deck for deal in week}) == 7


@parametrize_databases
async def test_fridays_daily_is_rated_high_for_its_grade_and_sundays_low(store, deal_pool):
    ratings_by_grade = {Grade.HARD: (1150, 1380, 1240), Grade.EXPERT: (2400, None, 1680, 1900)}
    for grade, ratings in ratings_by_grade.items():
        for rating in ratings:
            await store.deals.add_deal(build_short_deal(rating or 0, grade)._replace(rating=rating))
    friday, sunday = [
        (await deal_pool.get_or_create_daily(MONDAY - days_earlier * DAY)).deal for days_earlier in (3, 1)
    ]
    assert (friday.rating, sunday.rating) == (1380, 1680)


async def test_a_rating_band_is_refilled_only_with_deals_in_that_band(store, deal_pool, monkeypatch):
    category = DealCategory(DAILY_VARIANT, rating_band=RATING_BAND_CENTRES[2])
    monkeypatch.setattr("services.game_start.deal_pool.TARGET_POOL_SIZES", {category: 1})
    await store_deals(store, Grade.EASY, Grade.MEDIUM)  # for the two dailies
    async with run_refill_task(deal_pool):
        await wait_until(store.deals.count_ready_deals, lambda ready_counts: ready_counts[category.key])
    deal = await store.deals.pop_deal(DAILY_VARIANT, list(Grade))
    assert (get_rating_band(deal.rating), await store.deals.count_ready_deals()) == (category.rating_band, {})


@parametrize_databases
async def test_concurrent_pools_create_the_same_daily(store, worker_pool):
    await store_deals(store, *[Grade.EASY] * 3)
    deal_pools = [DealPool(store, worker_pool) for _ in range(2)]
    dailies = await asyncio.gather(*(deal_pool.get_or_create_daily(MONDAY) for deal_pool in deal_pools * 10))
    assert len({daily.deal.deck for daily in dailies}) == 1
    assert await store.deals.count_ready_deals()


async def test_tomorrows_daily_is_created_even_if_the_refill_never_ends(store, deal_pool, monkeypatch):
    monkeypatch.setattr(
        "services.game_start.deal_pool.TARGET_POOL_SIZES", {DealCategory(DEFAULT_VARIANT, Grade.EASY): 10**6}
    )
    await store.contests.get_or_create_contest(
        Contest.create_daily(MONDAY, find_winnable_deal(DAILY_VARIANT.id))
    )
    await store_deals(store, Grade.MEDIUM, Grade.MEDIUM)
    now = NOON
    async with run_refill_task(deal_pool, lambda: now):
        await wait_until(store.deals.count_ready_deals, lambda ready_counts: "half-open/easy" in ready_counts)
        assert (await deal_pool.get_or_create_daily(MONDAY + DAY, pytest.fail)).deal.grade == Grade.MEDIUM
        now += DAY
        await wait_until(lambda: store.contests.get_contest(get_daily_contest_id(MONDAY + 2 * DAY)))
