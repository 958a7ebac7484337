"""Players' ratings."""

from sqlalchemy import select

from domain.rating import Rating, RatingKind

from ..database import Database, Transaction
from ..mappers import RATING_COLUMN_NAMES, serialize_rating
from ..schema import ratings


class RatingRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get_rating(self, player_id: int, kind: RatingKind) -> Rating:
        """Return the `kind` rating of `player_id`, or the initial rating if they have no rated game."""
        query = select(*ratings.c[RATING_COLUMN_NAMES]).filter_by(player_id=player_id, kind=kind)
        return Rating(*(await self._database.execute_query(query)).first() or ())

    async def write_rating(
        self, transaction: Transaction, player_id: int, kind: RatingKind, rating: Rating
    ) -> None:
        key, values = {"player_id": player_id, "kind": kind}, serialize_rating(rating)
        insert = self._database.build_upsert(ratings).values(key | values)
        await transaction.execute(insert.on_conflict_do_update(index_elements=list(key), set_=values))
