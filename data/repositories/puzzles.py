"""The puzzles, which all players share, and each player's attempts at them."""

from collections.abc import Iterable

from sqlalchemy import Executable, bindparam, select, union_all, update

from domain.modes import PUZZLE_MODE
from domain.puzzles import INITIAL_PUZZLE_DEVIATION, Puzzle
from domain.rating import Rating
from engine.decks.text import format_deck, parse_cards

from ..database import Database, Transaction
from ..mappers import RATING_COLUMN_NAMES, serialize_rating
from ..schema import games, puzzles
from .conditions import IS_FINISHED

_SELECT_PUZZLES = select(puzzles.c.deck, puzzles.c.value)
_IS_ATTEMPTED = select(games).filter_by(origin_id=puzzles.c.id, player_id=bindparam("player_id")).exists()
_RATING_COLUMN, _SELECT_UNATTEMPTED = puzzles.c.value, _SELECT_PUZZLES.where(~_IS_ATTEMPTED).limit(1)
# Scans the index in both directions from the target rating, up to the first unattempted puzzle.
_SELECT_NEAREST_UNATTEMPTED = union_all(
    select(
        _SELECT_UNATTEMPTED.where(_RATING_COLUMN.between(bindparam("target_rating"), bindparam("max_rating")))
        .order_by(_RATING_COLUMN)
        .subquery()
    ),
    select(
        _SELECT_UNATTEMPTED.where(_RATING_COLUMN.between(bindparam("min_rating"), bindparam("target_rating")))
        .order_by(_RATING_COLUMN.desc())
        .subquery()
    ),
)


class PuzzleRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add_puzzle(self, puzzle: Puzzle) -> None:
        rating = Rating(puzzle.rating, INITIAL_PUZZLE_DEVIATION)
        row = {"id": puzzle.id, "deck": format_deck(puzzle.deck)} | serialize_rating(rating)
        await self._database.execute_statements(
            self._database.build_upsert(puzzles).values(row).on_conflict_do_nothing()
        )

    async def get_puzzle(self, puzzle_id: int) -> Puzzle | None:
        return next(iter(await self._find_puzzles(_SELECT_PUZZLES.filter_by(id=puzzle_id))), None)

    async def find_unattempted_puzzle(
        self, player_id: int, target_rating: int, max_distance: int
    ) -> Puzzle | None:
        """Find the unattempted puzzle of `player_id` nearest to `target_rating`, within `max_distance`."""
        candidates = await self._find_puzzles(
            _SELECT_NEAREST_UNATTEMPTED,
            player_id=player_id,
            target_rating=target_rating,
            min_rating=target_rating - max_distance,
            max_rating=target_rating + max_distance,
        )
        return min(candidates, key=lambda puzzle: abs(puzzle.rating - target_rating), default=None)

    async def list_finished_ids(self, player_id: int, puzzle_ids: Iterable[int]) -> set[int]:
        query = select(games.c.origin_id).filter_by(player_id=player_id, kind=PUZZLE_MODE.id)
        rows = await self._database.execute_query(query.where(games.c.origin_id.in_(puzzle_ids), IS_FINISHED))
        return set(rows.scalars())

    async def lock_rating(self, transaction: Transaction, puzzle_id: int) -> Rating:
        query = select(*puzzles.c[RATING_COLUMN_NAMES]).filter_by(id=puzzle_id)
        return Rating(*(await transaction.execute(query.with_for_update())).one())

    async def write_rating(self, transaction: Transaction, puzzle_id: int, rating: Rating) -> None:
        await transaction.execute(update(puzzles).filter_by(id=puzzle_id).values(serialize_rating(rating)))

    async def _find_puzzles(self, query: Executable, **parameters: int) -> list[Puzzle]:
        rows = await self._database.execute_query(query, parameters)
        return [Puzzle(parse_cards(deck), round(value)) for deck, value in rows]
