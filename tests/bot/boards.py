"""Boards built directly from game states, for tests that need thousands of them."""

import random
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from itertools import count, product

from bot.board.message import build_board
from bot.ui import custom_ids
from bot.ui.custom_id_codec import parse_custom_id
from domain.game_record import DM_GUILD_ID, GameRecord
from domain.modes import DAILY_MODE, MODES_BY_ID, PUZZLE_MODE, RANKED_MODE
from domain.puzzles import TUTORIAL_PUZZLES, Puzzle
from domain.rating import RatingChange, RatingKind
from domain.scoring_status import finalize_result
from domain.standings import LeaderboardRow, Standings
from engine.deals import Solution
from engine.game import Game, Hint, LossProof, PlayAction, RewindAction, get_quick_draw_moves
from engine.grades import Grade
from engine.moves import DRAW
from engine.puzzles.search import is_lost
from renderer.emoji import Icon
from renderer.sprites.layout import get_layout
from services.game_cache import CachedGame, ConfirmationPrompt, InputState
from tests.buttons import CARD_LABELS_BY_EMOJI

from ..components import serialize_components
from ..engine.puzzle_factory import make_puzzle
from ..playout import iter_random_playout
from ..support import find_winnable_deal

NOW, CLOSING_TIME = datetime(2026, 1, 1, tzinfo=UTC), datetime(2026, 1, 1, 23, tzinfo=UTC)
PLACEHOLDER_SOLUTION = Solution(True, (DRAW,) * 99)
EMOJI_IDS = dict(zip([*CARD_LABELS_BY_EMOJI, *Icon], count(1)))


def build_cached_game(game, player_id=1):
    record = GameRecord(
        1,
        player_id,
        1,
        RANKED_MODE,
        NOW.date(),
        game,
        PLACEHOLDER_SOLUTION,
        True,
        Grade.EXPERT,
        earns_points=True,
    )
    return CachedGame(record.id, record)


def update_cached_game(cached_game, *actions, **changes):
    record = replace(cached_game.record, **changes)
    for action in actions:
        record = record.apply_action(action, 1)
    return replace(cached_game, loaded_record=record)


def get_button_rows(cached_game, emoji=EMOJI_IDS):
    components = serialize_components(build_board(cached_game, NOW, emoji, ephemeral=False).components)
    return [component["components"] for component in components if "components" in component]


def are_card_buttons_ordered(rows, table):
    """Check that `rows` has a button for each playable card of `table`, in the expected order.

    The pyramid's cards come first, from left to right as in the image, followed by the wastes and the stock.
    """
    slots = get_layout(table.variant).slots
    pyramid = [position for position in table.playable_positions if position < len(slots)]
    buttons = [parse_custom_id(button["custom_id"]) for row in rows for button in row]
    button_positions = [
        custom_id.position for custom_id in buttons if isinstance(custom_id, custom_ids.CardButton)
    ]
    horizontal_offsets = [
        (table.variant.coordinates[card].pyramid, slots[card].left)
        for card in button_positions[: len(pyramid)]
    ]
    return (
        sorted(button_positions[: len(pyramid)]) == pyramid
        and horizontal_offsets == sorted(horizontal_offsets)
        and button_positions[len(pyramid) :]
        == sorted(table.playable_positions[len(pyramid) :], key=table.stock.__contains__)
    )


@cache
def build_playouts(variant):
    """Return two random playouts of `variant`, each as a list of the states after every tap."""
    rng = random.Random(0)
    return [list(iter_random_playout(variant, rng)) for _ in range(2)]


def iter_status_cases(cached_game):
    """Yield a copy of `cached_game` for each status that a running board can display."""
    game = cached_game.record.game
    table, solution = game.table, Solution(True, game.line * 2, exact=True)
    yield from (
        cached_game,
        update_cached_game(cached_game, is_tutorial=True, best_solution=solution),
        replace(cached_game, has_finished_variant=False),
    )
    for base_case in (
        cached_game,
        update_cached_game(cached_game, earns_points=False, rating_kind=RatingKind.GAMES),
    ):
        yield from (
            replace(base_case, input_state=InputState(prompt=prompt)) for prompt in ConfirmationPrompt
        )
        actions = (Hint(), Hint(certain=False), Hint(undo_count=2), LossProof(0))
        yield from (update_cached_game(base_case, action) for action in actions)
    for card, mismatched_card in product(table.playable_positions, (None, *table.playable_positions[:1])):
        yield replace(cached_game, input_state=InputState(card, mismatched_card))
    yield from (update_cached_game(cached_game, Hint((move,))) for move in table.legal_moves)
    if game.can_undo:
        yield update_cached_game(cached_game, RewindAction(1))
    if table.stock and not table.is_stuck:
        yield update_cached_game(cached_game, PlayAction(get_quick_draw_moves(table)))


def iter_scoring_cases(cached_game):
    """Yield a copy of `cached_game` for each scoring status."""
    for mode, grade in product((mode for mode in MODES_BY_ID.values() if not mode.is_puzzle), Grade):
        contest_fields = {
            "closes_at": CLOSING_TIME if mode.is_single_attempt else None,
            "streak": 10 * mode.is_daily,
        }
        scored_game = update_cached_game(
            cached_game,
            mode=mode,
            grade=grade,
            earns_points=bool(mode.scored_games_per_day),
            **contest_fields,
        )
        yield from (scored_game, replace(scored_game, is_listed=False))
        if mode is RANKED_MODE:
            yield update_cached_game(scored_game, rating_kind=RatingKind.GAMES)
        if not mode.is_single_attempt:
            dm_fields = {"guild_id": DM_GUILD_ID}
            for unscored_fields in (
                {},
                {"is_proven_winnable": False},
                dm_fields,
                dm_fields | {"rating_kind": RatingKind.GAMES},
            ):
                yield update_cached_game(scored_game, earns_points=False, **unscored_fields)


def iter_puzzle_cases(player_id=1):
    """Yield a cached game for each state that a puzzle's board can display."""
    rng = random.Random(0)
    for puzzle in (*TUTORIAL_PUZZLES, *(Puzzle(*make_puzzle(rng, level)) for level in range(800, 1800, 50))):
        record = GameRecord.from_deal(1, player_id, 1, PUZZLE_MODE, NOW.date(), puzzle.deal)
        cached_game, solution = CachedGame(1, replace(record, origin_id=puzzle.id)), puzzle.deal.best.line
        rated = update_cached_game(cached_game, rating_kind=RatingKind.PUZZLES)
        yield from (
            cached_game,
            rated,
            replace(rated, input_state=InputState(prompt=ConfirmationPrompt.GIVE_UP)),
        )
        yield from (
            update_cached_game(cached_game, PlayAction(solution[:1])),
            update_cached_game(cached_game, Hint(solution), PlayAction(solution[:1])),
        )
        finished_games = [
            cached_game,
            update_cached_game(cached_game, PlayAction(solution)),
            update_cached_game(cached_game, Hint(solution), PlayAction(solution)),
        ]
        for move in solution:
            finished_games += filter(
                lambda case: is_lost(case.record.game),
                (
                    update_cached_game(cached_game, PlayAction((candidate_move,)))
                    for candidate_move in cached_game.record.game.table.legal_moves
                ),
            )
            cached_game = (
                cached_game
                if cached_game.record.is_decided
                else update_cached_game(cached_game, PlayAction((move,)))
            )
        for case in finished_games:
            yield replace(
                case,
                loaded_record=replace(
                    finalize_result(case.record), rating_change=RatingChange(1400, 1234, 9)
                ),
            )


def iter_ending_cases(player_id=1):
    deal = find_winnable_deal("three-pass")
    won_game = Game.from_deck(deal.variant, deal.deck)
    while not won_game.table.is_won:
        won_game = won_game.play_moves(deal.best.line[len(won_game.line)])
    over_par_games = [
        replace(won_game, move_count=won_game.move_count + extra_moves) for extra_moves in (10, 101)
    ]
    for game in (
        won_game,
        *over_par_games,
        replace(won_game, helped=True),
        build_playouts(deal.variant)[0][20],
    ):
        for cached_game in iter_scoring_cases(build_cached_game(game, player_id)):
            yield replace(
                cached_game,
                loaded_record=finalize_result(replace(cached_game.record, best_solution=deal.best)),
            )
        yield from _iter_ranked_ending_cases(
            update_cached_game(build_cached_game(game, player_id), best_solution=deal.best, deal_rating=1800)
        )


def _iter_ranked_ending_cases(cached_game):
    row = LeaderboardRow(100, 1, "", 300, 5, False, False)
    daily = update_cached_game(
        cached_game,
        mode=DAILY_MODE,
        closes_at=CLOSING_TIME,
        streak=10,
        weekly_standings=Standings([], row, 1000, 0),
    )
    rated = [
        update_cached_game(
            cached_game, rating_kind=RatingKind.GAMES, rating_change=RatingChange(1888, 1700, game_number)
        )
        for game_number in (4, 6)
    ]
    for case in (daily, *rated):
        yield replace(
            case,
            loaded_record=finalize_result(case.record),
            last_daily_date=NOW.date(),
            is_streak_at_stake=True,
        )
