"""The pool of deals that are proven winnable."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import delete, func, select, true

from domain.deal_rating import get_rating_band
from engine.deals import Deal
from engine.grades import Grade
from engine.variants import DAILY_VARIANT, Variant

from ..database import Database
from ..mappers import deserialize_deal, serialize_deal
from ..schema import ready_deals


class DealCategory(NamedTuple):
    """A variant with either a grade or a rating band. A rated deal belongs to one category of each type."""

    variant: Variant
    grade: Grade | None = None
    rating_band: int | None = None

    @classmethod
    def list_categories(cls, variant: Variant, grade: Grade | None, rating: int | None) -> list[DealCategory]:
        return [
            cls(variant, grade),
            *([] if rating is None else [cls(variant, rating_band=get_rating_band(rating))]),
        ]

    @property
    def key(self) -> str:
        return f"{self.variant.id}/{self.rating_band or self.grade}"


class DealRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def count_ready_deals(self) -> Counter[str]:
        """Count the pooled deals by `DealCategory.key`."""
        group_columns = ready_deals.c.kind, ready_deals.c.rating
        rows = await self._database.execute_query(
            select(*group_columns, func.count()).group_by(*group_columns)
        )
        counts = Counter[str]()
        for kind, rating, deal_count in rows:
            counts[kind] += deal_count
            if rating is not None:
                counts[DealCategory(DAILY_VARIANT, rating_band=get_rating_band(rating)).key] += deal_count
        return counts

    async def add_deal(self, deal: Deal) -> None:
        row = {"kind": DealCategory(deal.variant, deal.grade).key, **serialize_deal(deal)}
        await self._database.execute_statements(ready_deals.insert().values(row))

    async def pop_deal(
        self,
        variant: Variant,
        grades: Collection[Grade],
        target_rating: int | None = None,
        max_distance: int | None = None,
    ) -> Deal | None:
        """Delete and return the deal in `grades` nearest to `target_rating`, or a random deal in `grades`.

        If `max_distance` is given, the deal's rating must be within `max_distance` of `target_rating`.
        """
        grades_by_key = {DealCategory(variant, grade).key: grade for grade in grades}
        distance = func.abs(ready_deals.c.rating - (target_rating or 0))
        is_match = ready_deals.c.kind.in_(grades_by_key) & (
            true() if max_distance is None else distance <= max_distance
        )
        order = func.random() if target_rating is None else distance.nulls_last()
        select_candidate = select(ready_deals.c.deck).where(is_match).order_by(order).limit(1)
        locked_deck = select_candidate.with_for_update(skip_locked=True).correlate(None).scalar_subquery()
        statement = (
            delete(ready_deals).where(is_match, ready_deals.c.deck == locked_deck).returning(ready_deals)
        )
        row = (await self._database.execute_statements(statement)).first()
        return deserialize_deal(row, variant, grades_by_key[row.kind]) if row else None
