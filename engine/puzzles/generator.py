"""Puzzle generation, and initial ratings from simulated players."""

import random
from functools import cache
from itertools import chain
from math import inf, prod
from typing import NamedTuple

from ..cards import KING, PACK, SUIT_SYMBOLS, SYSTEM_RANDOM, Card, Deck
from ..hill_climbing import climb_to_target
from ..moves import DRAW, Move
from ..table import Table
from ..variants import ENDGAME_VARIANT, LONG_ENDGAME_VARIANT, Variant
from .motifs import MOTIF_COUNTS, Motif, find_motifs
from .search import STOCK_SIZES, Bitboard, PuzzleSearch, to_bitboard

TARGET_RATING_RANGE = range(800, 2001)  # outside this range, some motifs take too long to generate
MIN_LONG_ENDGAME_RATING = 1400  # from this level on, a puzzle has five rows
RATING_TOLERANCE = 100  # a puzzle's rating differs from its target level by less than this
MAX_SWAPS_PER_ATTEMPT = 200  # per attempt, to limit how long it occupies a worker
RANK_PAIRS_PER_PUZZLE = 4
DRAW_PROBABILITY = 0.3  # per move, when generating a winnable deck
SIMULATED_RATINGS = range(500, 3000, 250)
# A player rated base + n * per_card detects a trap whose core has n cards with probability 0.5.
DETECTION_BASE_RATING = 500
DETECTION_RATING_PER_CARD = 80


class PuzzleTarget(NamedTuple):
    variant: Variant
    level: int
    motifs: set[Motif]


def choose_target(level: int, rng: random.Random = SYSTEM_RANDOM) -> PuzzleTarget:
    """Choose a generation target for `level`, with random motifs so that the level's puzzles vary."""
    variant = LONG_ENDGAME_VARIANT if level >= MIN_LONG_ENDGAME_RATING else ENDGAME_VARIANT
    return PuzzleTarget(variant, level, set(rng.sample(list(Motif), MOTIF_COUNTS[variant])))


def try_generate_puzzle(target: PuzzleTarget, rng: random.Random = SYSTEM_RANDOM) -> tuple[Deck, int] | None:
    """Try to generate a deck for `target` that greedy play loses. Return it with its rating, or None."""
    start = _generate_winnable_deck(target.variant, rng)
    deck = climb_to_target(
        start, lambda deck, _limit: _compute_distance(deck, target), MAX_SWAPS_PER_ATTEMPT, rng
    )
    return (deck, compute_initial_rating(PuzzleSearch(deck))) if deck else None


def _compute_distance(deck: Deck, target: PuzzleTarget) -> float:
    """Return how far the puzzle `deck` is from `target`, for hill climbing.

    The distance is the rating difference if that is at least `RATING_TOLERANCE`, and otherwise the number of
    target motifs that `deck` lacks. It is infinite if `deck` is unwinnable or has no initial removal.
    """
    search = PuzzleSearch(deck)
    if not (search.start.removals and search.can_win(search.start)):
        return inf
    if (distance := abs(compute_initial_rating(search) - target.level)) >= RATING_TOLERANCE:
        return distance
    motifs = (
        find_motifs(search, search.start, search.find_win(search.start)) if any(search.iter_traps()) else []
    )
    return len(target.motifs.difference(motifs))


def compute_initial_rating(search: PuzzleSearch) -> int:
    """Return the initial rating of the puzzle in `search`.

    The rating increases with the expected number of simulated players who fail to solve the puzzle.
    """

    @cache
    def compute_win_probabilities(bitboard: Bitboard, rejected: frozenset[Move]) -> list[float]:
        """Return each simulated player's win probability from `bitboard`.

        A simulated player removes any pair that it doesn't detect as losing, and otherwise draws. `rejected`
        holds the losing pairs that the player already evaluated on the previous move.
        """
        if search.is_won(bitboard):
            return [1] * len(SIMULATED_RATINGS)
        moves = search.get_successors(bitboard)
        pairs = [move for move in moves if move != DRAW]
        losing = frozenset(pair for pair in pairs if not search.is_winnable(moves[pair]))
        # A pair that stays a trap for several moves is evaluated once.
        core_sizes = [len(search.find_unsolvable_core(moves[pair])) for pair in losing - rejected]
        winning_pairs = [pair for pair in pairs if pair not in losing]
        next_probabilities = [
            compute_win_probabilities(moves[move], losing) for move in winning_pairs or [DRAW]
        ]
        return [
            prod(
                1 - _compute_miss_probability(rating, core_size) / (1 + len(winning_pairs))
                for core_size in core_sizes
            )
            * sum(probabilities)
            / len(probabilities)
            for rating, probabilities in zip(
                SIMULATED_RATINGS, zip(*next_probabilities, strict=True), strict=True
            )
        ]

    failures = len(SIMULATED_RATINGS) - sum(compute_win_probabilities(to_bitboard(search.start), frozenset()))
    return round(SIMULATED_RATINGS.start + SIMULATED_RATINGS.step * failures)


@cache
def _compute_miss_probability(rating: int, core_size: int) -> float:
    return 1 / (1 + 10 ** ((rating - DETECTION_BASE_RATING - DETECTION_RATING_PER_CARD * core_size) / 400))


def _generate_winnable_deck(variant: Variant, rng: random.Random) -> Deck:
    """Generate a winnable deck for `variant`.

    Random pairs of playable cards are removed, ignoring ranks, until the table is cleared. Each removed pair
    is then assigned two ranks that sum to 13.
    """
    table = start = Table.from_deck(
        variant, PACK[: len(variant.coordinates) + rng.choice(STOCK_SIZES[variant])]
    )
    while not table.is_won:
        if table.stock and (len(table.playable_positions) < 2 or rng.random() < DRAW_PROBABILITY):
            table = table.apply_move(DRAW)
        else:  # Restart if fewer than two cards are playable.
            table = (
                table.discard_cards(tuple(rng.sample(table.playable_positions, 2)))
                if table.playable_positions[1:]
                else start
            )
    cards = dict(
        zip((*table.discard, *table.wastes[0], *table.stock), chain(*_generate_pairs(rng)), strict=False)
    )
    return tuple(cards[position] for position in sorted(cards))


def _generate_pairs(rng: random.Random) -> list[Deck]:
    """Generate shuffled pairs from few ranks, so that most cards have several possible partners."""
    pairs: list[Deck] = [
        (Card(low, suit), Card(KING - low, other))
        for low in rng.sample(range(1, KING // 2 + 1), RANK_PAIRS_PER_PUZZLE)
        for suit, other in zip(SUIT_SYMBOLS, rng.sample(list(SUIT_SYMBOLS), len(SUIT_SYMBOLS)), strict=True)
    ]
    return [pair[:: rng.choice((1, -1))] for pair in rng.sample(pairs, len(pairs))]
