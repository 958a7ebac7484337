"""A prefilled deal pool, so that a benchmark doesn't wait for deal generation."""

import random
from datetime import UTC, datetime
from functools import cache

from data.repositories.deals import DealCategory
from domain.adaptive_difficulty import get_adaptive_grades
from domain.calendar import DAY
from domain.contests import Contest
from engine.cards import KING, PACK, Card, Deck
from engine.deals import Deal
from engine.grades import Grade, get_grades
from engine.variants import DAILY_VARIANT, DEFAULT_VARIANT
from services.game_start.deal_pool import TARGET_POOL_SIZES
from tests.support import find_winnable_deal, open_store

BASE_DEAL_COUNT = 10  # of the default variant; the others have one
SUITS = sorted({card.suit for card in PACK})

_get_base_deal = cache(find_winnable_deal)


def permute_suits(deck: Deck, rng: random.Random) -> Deck:
    suits = {rank: dict(zip(SUITS, rng.sample(SUITS, len(SUITS)), strict=True)) for rank in range(KING + 1)}
    return tuple(Card(card.rank, suits[card.rank][card.suit]) for card in deck)


def _build_equivalent_deal(category: DealCategory, rng: random.Random) -> Deal:
    """Build a deal of `category` by permuting a solved deal's suits, which preserves its solution.

    The grade and rating are assigned, not measured.
    """
    deal = _get_base_deal(
        category.variant.id, rng.randrange(BASE_DEAL_COUNT if category.variant == DEFAULT_VARIANT else 1)
    )
    deck = permute_suits(deal.deck, rng)
    return deal._replace(deck=deck, grade=category.grade or Grade.MEDIUM, rating=category.rating_band)


async def seed_deal_pool(location: str, spare_count: int) -> None:
    """Fill the pool at `location`, and add the next dailies and `spare_count` extra default deals."""
    rng, today, grades = random.Random(0), datetime.now(UTC).date(), get_adaptive_grades(DEFAULT_VARIANT)
    categories = [category for category, pool_size in TARGET_POOL_SIZES.items() for _ in range(pool_size)]
    categories += [DealCategory(DEFAULT_VARIANT, grades[index % len(grades)]) for index in range(spare_count)]
    async with open_store(location) as store:
        for category in categories:
            await store.deals.add_deal(_build_equivalent_deal(category, rng))
        for day in (today, today + DAY):
            category = DealCategory(DAILY_VARIANT, get_grades(DAILY_VARIANT)[0])
            await store.contests.get_or_create_contest(
                Contest.create_daily(day, _build_equivalent_deal(category, rng))
            )
