"""Conversions between domain values and rows. Column names are explicit, so fields can be renamed freely."""

from datetime import UTC, date, datetime
from typing import Any

from sqlalchemy import Row

from domain.duels import DuelOutcome, DuelResult
from domain.game_record import GameRecord, GameResult, MessageRef
from domain.modes import MODES_BY_ID
from domain.rating import Rating, RatingChange, RatingKind
from domain.seasons import SeasonCalendar
from engine.deals import Deal
from engine.decks.text import format_deck, parse_cards
from engine.game import Game
from engine.grades import DIFFICULTIES, Grade
from engine.variants import STORED_VARIANTS, Variant

from . import notation

type ColumnValues = dict[str, Any]
type AnyRow = Row[*tuple[Any, ...]]

RATING_COLUMN_NAMES = ("value", "deviation", "games")  # in the order of `Rating`'s fields


def parse_grade(text: str | None) -> Grade | None:
    return Grade(text) if text else None


def parse_seasons(text: str | None) -> SeasonCalendar:
    return SeasonCalendar(tuple(map(date.fromisoformat, (text or "").split())))


def from_unix_time(seconds: int | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)


def to_unix_time(timestamp: datetime) -> int:
    return int(timestamp.timestamp())


def serialize_deal(deal: Deal) -> ColumnValues:
    return {
        "deck": format_deck(deal.deck),
        "best": notation.serialize_solution(deal.best),
        "rating": deal.rating,
    }


def deserialize_deal(row: AnyRow, variant: Variant, grade: Grade | None) -> Deal:
    return Deal(variant, parse_cards(row.deck), notation.parse_solution(row.best), grade, row.rating)


def message_ref_to_columns(message_ref: MessageRef) -> ColumnValues:
    return {
        "channel_id": message_ref.channel_id,
        "message_id": message_ref.message_id,
        "private": message_ref.is_ephemeral,
    }


def serialize_rating(rating: Rating) -> ColumnValues:
    return {"value": rating.value, "deviation": rating.deviation, "games": rating.game_count}


def serialize_game(record: GameRecord) -> ColumnValues:
    game = record.game
    initial_game = Game.from_deck(game.variant, game.table.deck, record.deal.best.line)
    return {
        "id": record.id,
        "player_id": record.player_id,
        "server_id": record.guild_id,
        "day": record.day,
        "proven": record.is_proven_winnable,
        "earns_points": record.earns_points,
        "streak": record.streak,
        "origin_id": record.origin_id,
        "teaches": record.is_tutorial,
        "chose_private": record.ephemeral_override,
        "version": record.version,
        "last_tap": record.last_interaction_id,
        "deal_rating": record.deal_rating,
        "kind": record.mode.id,
        "variant": game.variant.id,
        "grade": record.grade,
        "difficulty": record.difficulty,
        "rated": record.rating_kind,
        "deck": format_deck(game.table.deck),
        "log": notation.serialize_log(record.log, initial_game),
        "moves": game.move_count,
        **message_ref_to_columns(record.board_ref),
        **build_result_columns(record),
    }


def build_result_columns(record: GameRecord) -> ColumnValues:
    """Build the columns for the best solution of `record` and, if it is finished, its result."""
    columns: ColumnValues = {
        "best": notation.serialize_solution(record.best_solution) if record.best_solution else None
    }
    if change := record.rating_change:
        columns |= {
            "rating_before": change.before,
            "rating_after": change.after,
            "rating_number": change.game_number,
        }
    if result := record.result:
        columns |= {
            "won": result.won,
            "clean": result.clean,
            "moves": result.move_count,
            "cleared": result.cleared_count,
            "points": result.points,
        }
    return columns


def deserialize_game(row: AnyRow) -> GameRecord:
    """Convert `row` to a game record by replaying its log, which is slow for a long game."""
    solution = notation.parse_solution(row.best) if row.best else None
    initial_game = Game.from_deck(
        STORED_VARIANTS[row.variant], parse_cards(row.deck), solution.line if solution else ()
    )
    game, log = notation.replay_log(initial_game, row.log)
    return GameRecord(
        id=row.id,
        player_id=row.player_id,
        guild_id=row.server_id,
        day=row.day,
        is_proven_winnable=row.proven,
        earns_points=row.earns_points,
        streak=row.streak,
        origin_id=row.origin_id,
        is_tutorial=row.teaches,
        ephemeral_override=row.chose_private,
        version=row.version,
        last_interaction_id=row.last_tap,
        deal_rating=row.deal_rating,
        mode=MODES_BY_ID[row.kind],
        game=game,
        best_solution=solution,
        grade=parse_grade(row.grade),
        difficulty=DIFFICULTIES.get(row.difficulty),
        rating_kind=RatingKind(row.rated) if row.rated else None,
        rating_change=row.rating_number
        and RatingChange(row.rating_before, row.rating_after, row.rating_number),
        closes_at=from_unix_time(row.closes_at),
        duel_result=_deserialize_duel_result(row),
        board_ref=MessageRef(row.channel_id, row.message_id, row.private),
        log=log,
        result=None if row.won is None else _deserialize_result(row, game),
    )


def _deserialize_duel_result(row: AnyRow) -> DuelResult | None:
    if not (row.outcome and MODES_BY_ID[row.kind].is_challenge):
        return None
    return DuelOutcome(row.outcome).to_duel_result(for_host=row.player_id == row.host_id)


def _deserialize_result(row: AnyRow, game: Game) -> GameResult:
    return GameResult(row.won, row.clean, row.moves, game.table.cleared_count, row.points)
