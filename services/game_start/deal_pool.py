"""Pregenerated winnable deals and upcoming dailies, so that no game start waits for the solver."""

import asyncio
import logging
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from datetime import date, datetime

from data.repositories.deals import DealCategory
from data.store import DataStore
from domain.adaptive_difficulty import list_nearest_grades
from domain.calendar import DAILY_SPECS_BY_WEEKDAY, DAY
from domain.contests import Contest, get_daily_contest_id
from domain.deal_rating import MAX_RATING_DISTANCE, RATING_BAND_CENTRES, estimate_grade, rate_deal
from domain.rating import RatingKind
from engine.dealing import find_graded_deal
from engine.deals import Deal
from engine.grades import Difficulty, Grade, RatedDifficulty, get_grades, is_arranged_grade
from engine.variants import DAILY_VARIANT, DEFAULT_VARIANT, VARIANTS, Variant

from ..workers.pool import SYSTEM_PLAYER_ID, JobPriority, WorkerPool

log = logging.getLogger(__name__)

DEALS_PER_RATING_BAND = 6
MIN_POOL_SIZE = 2
_POOL_SIZES_BY_VARIANT = {
    # Players move up from the easiest grade, and get expert deals only on request.
    DEFAULT_VARIANT: {Grade.EASY: 200, Grade.MEDIUM: 100, Grade.HARD: 50, Grade.EXPERT: 4},
    DAILY_VARIANT: dict.fromkeys(Grade, 10),
}
# The target deal count of each category, in descending order of demand.
TARGET_POOL_SIZES = {
    DealCategory(variant, grade): _POOL_SIZES_BY_VARIANT.get(variant, {}).get(grade, MIN_POOL_SIZE)
    for variant in VARIANTS.values()
    for grade in get_grades(variant)
} | {DealCategory(DAILY_VARIANT, rating_band=band): DEALS_PER_RATING_BAND for band in RATING_BAND_CENTRES}
# The fill ratio that triggers a refill. Without a threshold, every deal taken would wake a worker.
REFILL_THRESHOLD_RATIO = 0.5
POLL_INTERVAL = 30  # seconds; other processes take deals without notifying this one

type WaitCallback = Callable[[], None]


class DealPool:
    def __init__(self, store: DataStore, worker_pool: WorkerPool) -> None:
        self._deals, self._contests, self._ratings = store.deals, store.contests, store.ratings
        self._worker_pool = worker_pool
        self._deal_taken_event = asyncio.Event()
        self._daily_lock = asyncio.Lock()

    async def acquire_deal(
        self,
        variant: Variant,
        difficulty: Difficulty,
        on_wait: WaitCallback,
        player_id: int = SYSTEM_PLAYER_ID,
    ) -> Deal:
        """Remove and return a pooled deal of `variant`, or call `on_wait` and generate a deal.

        `difficulty` is a grade, or `RATED` for a deal near the rating of `player_id`.
        """
        if isinstance(difficulty, RatedDifficulty):
            target_rating = (await self._ratings.get_rating(player_id, RatingKind.GAMES)).target_deal_rating
            deal = await self._pop_deal(variant, get_grades(variant), target_rating, MAX_RATING_DISTANCE)
            while not (deal and deal.rating and abs(deal.rating - target_rating) <= MAX_RATING_DISTANCE):
                deal = await self._wait_for_deal(variant, [estimate_grade(target_rating)], on_wait, player_id)
            return deal
        pooled_deal = await self._pop_deal(variant, [difficulty])
        return pooled_deal or await self._wait_for_deal(variant, [difficulty], on_wait, player_id)

    async def acquire_nearest_deal(
        self, variant: Variant, target_grade: Grade, on_wait: WaitCallback, player_id: int = SYSTEM_PLAYER_ID
    ) -> Deal:
        """Remove and return the pooled `variant` deal whose grade is nearest to `target_grade`.

        If there is no such deal, call `on_wait` and generate a deal from random shuffles, which is the
        fastest method. The generation job is queued under `player_id`.
        """
        grades = list_nearest_grades(variant, target_grade)
        for grade in grades:
            if deal := await self._pop_deal(variant, [grade]):
                return deal
        shuffled_grades = [grade for grade in grades if not is_arranged_grade(variant, grade)]
        return await self._wait_for_deal(variant, shuffled_grades, on_wait, player_id)

    async def get_or_create_daily(self, day: date, on_wait: WaitCallback = lambda: None) -> Contest:
        if contest := await self._contests.get_contest(get_daily_contest_id(day)):
            return contest
        on_wait()
        async with self._daily_lock:  # so that concurrent callers consume only one deal
            if contest := await self._contests.get_contest(get_daily_contest_id(day)):
                return contest
            grade, rating = DAILY_SPECS_BY_WEEKDAY[day.weekday()]
            pooled_deal = await self._pop_deal(DAILY_VARIANT, [grade], target_rating=rating)
            deal = pooled_deal or await self._wait_for_deal(DAILY_VARIANT, [grade], on_wait, SYSTEM_PLAYER_ID)
            return await self._contests.get_or_create_contest(Contest.create_daily(day, deal))

    async def run_refill_loop(self, clock: Callable[[], datetime]) -> None:
        """Refill the pool and create upcoming dailies until cancelled."""
        while True:
            self._deal_taken_event.clear()
            try:
                await self._create_upcoming_dailies(clock().date())
                if min((await self._get_fill_ratios()).values()) <= REFILL_THRESHOLD_RATIO:
                    await self._refill_pool(clock)
            except Exception as error:
                log.warning("Deal pool refill failed; retrying in %s s: %r", POLL_INTERVAL, error)
                await asyncio.sleep(POLL_INTERVAL)
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_INTERVAL):
                    await self._deal_taken_event.wait()

    async def _pop_deal(
        self,
        variant: Variant,
        grades: Collection[Grade],
        target_rating: int | None = None,
        max_distance: int | None = None,
    ) -> Deal | None:
        deal = await self._deals.pop_deal(variant, grades, target_rating, max_distance)
        self._deal_taken_event.set()
        return deal

    async def _wait_for_deal(
        self, variant: Variant, grades: Collection[Grade], on_wait: WaitCallback, player_id: int
    ) -> Deal:
        """Call `on_wait` and generate a deal of one of `grades`. Used when the pool is empty.

        The generation job is queued under `player_id`.
        """
        on_wait()
        while not (deal := await self._generate_deal(variant, grades, JobPriority.HIGH, player_id)):
            pass
        return deal

    async def _create_upcoming_dailies(self, today: date) -> None:
        for day in (today, today + DAY):
            await self.get_or_create_daily(day)

    async def _refill_pool(self, clock: Callable[[], datetime]) -> None:
        """Generate deals until every category is full.

        A generated deal is kept if it belongs to any underfilled category.
        """
        while underfilled := {
            category: ratio for category, ratio in (await self._get_fill_ratios()).items() if ratio < 1
        }:
            category = _select_refill_category(underfilled)
            variant, grades = category.variant, _get_refill_grades(category, underfilled)
            deal = await self._generate_deal(variant, grades, JobPriority.LOW)
            if deal and underfilled.keys() & DealCategory.list_categories(variant, deal.grade, deal.rating):
                await self._deals.add_deal(deal)
            await self._create_upcoming_dailies(clock().date())  # Under load, this loop may never exit.

    async def _get_fill_ratios(self) -> dict[DealCategory, float]:
        ready_counts = await self._deals.count_ready_deals()
        return {
            category: ready_counts.get(category.key, 0) / target_size
            for category, target_size in TARGET_POOL_SIZES.items()
        }

    async def _generate_deal(
        self,
        variant: Variant,
        grades: Collection[Grade],
        priority: JobPriority,
        player_id: int = SYSTEM_PLAYER_ID,
    ) -> Deal | None:
        """Try to generate and rate a deal of one of `grades`. Return None if the attempt finds none.

        The jobs are queued with `priority` under `player_id`. The rating is computed in a separate job, so
        that a hint request can use the worker between the two jobs.
        """
        deal = await self._worker_pool.run_job(
            find_graded_deal, variant, grades, priority=priority, player_id=player_id
        )
        if deal and variant.rated:
            return await self._worker_pool.run_job(rate_deal, deal, priority=priority, player_id=player_id)
        return deal


def _select_refill_category(fill_ratios: Mapping[DealCategory, float]) -> DealCategory:
    """Return the category to refill next, given the pool's `fill_ratios` by category.

    Prefer the default variant's easiest category that is under `REFILL_THRESHOLD_RATIO`.
    If there is none, return the category with the lowest fill ratio.
    """
    for category, fill_ratio in fill_ratios.items():
        if category.variant == DEFAULT_VARIANT and fill_ratio < REFILL_THRESHOLD_RATIO:
            return category
    return min(fill_ratios, key=fill_ratios.__getitem__)


def _get_refill_grades(category: DealCategory, underfilled: Collection[DealCategory]) -> Collection[Grade]:
    """Return the grades to accept when generating a deal for `category`.

    A deck constructed by swapping cards targets a single grade. A randomly shuffled deck is accepted for any
    category of its variant in `underfilled`.
    """
    variant = category.variant
    if category.grade and is_arranged_grade(variant, category.grade):
        return [category.grade]
    return {
        grade
        for other_category in underfilled
        if other_category.variant == variant
        for grade in _get_candidate_grades(other_category)
        if not is_arranged_grade(variant, grade)
    }


def _get_candidate_grades(category: DealCategory) -> Collection[Grade]:
    """Return the grades that are likely to produce a deal in `category`.

    If the rating band of `category` corresponds to the expert grade, return only that grade.
    """
    if category.grade:
        return [category.grade]
    if category.rating_band and estimate_grade(category.rating_band) is Grade.EXPERT:
        return [Grade.EXPERT]
    return list(Grade)
