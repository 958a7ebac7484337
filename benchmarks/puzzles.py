"""Benchmark of new puzzles: motifs, solve rates, and CPU time with many puzzles stored. Requires Linux."""

import asyncio
import random
from collections import defaultdict
from statistics import mean

import typer

from data.mappers import serialize_rating
from data.schema import puzzles, ratings
from domain.puzzles import Puzzle
from domain.rating import Rating, RatingKind
from engine.dead_ends import is_dead_end
from engine.decks.text import format_deck
from engine.puzzles.generator import TARGET_RATING_RANGE
from engine.puzzles.motifs import Motif, find_motifs
from engine.puzzles.search import PuzzleSearch
from tests.engine.puzzle_factory import make_puzzle
from tests.process.player import get_game_id
from tests.support import open_store

from .harness.deal_pool import permute_suits
from .harness.process import get_button_labels, get_cpu_seconds, start_pyramid_bot
from .harness.reporting import get_percentile_ms, print_header, print_row
from .harness.simulation import run_parallel_trials

RATING_BAND_WIDTH = 300  # rating points
LOOKAHEAD_DEPTHS = (-1, 0, 3, 6)  # moves searched before the dead-end check; -1 disables the check


def passes_lookahead_check(table, depth):
    if table.is_won or is_dead_end(table):
        return table.is_won
    return not depth or any(
        passes_lookahead_check(table.apply_move(move), depth - 1) for move in table.legal_moves
    )


def can_solve(search, depth, rng):
    """Return whether a simulated player, who draws only if no removal is viable, solves the puzzle.

    This strategy is independent of those that determine initial ratings. A removal is viable if it passes a
    lookahead check of `depth`. A negative `depth` skips the check.
    """
    table = search.start
    while search.get_winning_moves(table):
        moves = (*rng.sample(table.removals, len(table.removals)), *table.legal_moves[-1:])
        viable_moves = (
            move for move in moves if depth < 0 or passes_lookahead_check(table.apply_move(move), depth)
        )
        table = table.apply_move(next(viable_moves))
    return table.is_won


def generate_puzzle(rng):
    return make_puzzle(rng, rng.choice(TARGET_RATING_RANGE))


def print_puzzle_statistics(generated_puzzles, rng):
    bands = defaultdict(list)
    for deck, rating in generated_puzzles:
        clamped_rating = min(max(rating, TARGET_RATING_RANGE[0]), TARGET_RATING_RANGE[-2])
        bands[(clamped_rating - TARGET_RATING_RANGE[0]) // RATING_BAND_WIDTH].append(PuzzleSearch(deck))
    print_header(
        "from",
        "puzzles",
        *(motif.name for motif in Motif),
        *(f"foresight {depth}" for depth in LOOKAHEAD_DEPTHS),
    )
    for band_index, band in sorted(bands.items()):
        motif_sets = [find_motifs(search, search.start, search.find_win(search.start)) for search in band]
        fractions = [mean(motif in motifs for motifs in motif_sets) for motif in Motif]
        fractions += [mean(can_solve(search, depth, rng) for search in band) for depth in LOOKAHEAD_DEPTHS]
        print_row(
            TARGET_RATING_RANGE[0] + band_index * RATING_BAND_WIDTH,
            len(band),
            *(f"{fraction:.0%}" for fraction in fractions),
        )


async def measure_puzzle_cpu_time(generated_puzzles, stored, rounds, rng):
    """Measure CPU time per tap for a perfect player at level 2000, on puzzles the bot hasn't searched.

    The database is seeded with `stored` suit permutations of `generated_puzzles`.
    """
    async with start_pyramid_bot() as harness, open_store(harness.database_location) as store:
        ada = harness.discord.create_member("ada", harness.discord.create_channel(1))
        seconds, rating_gaps = defaultdict(list), []
        permuted_puzzles = (
            Puzzle(permute_suits(deck, rng), rating)
            for deck, rating in rng.choices(generated_puzzles, k=stored)
        )
        rows = {
            puzzle.id: {"id": puzzle.id, "deck": format_deck(puzzle.deck)}
            | serialize_rating(Rating(puzzle.rating))
            for puzzle in permuted_puzzles
        }
        rating_row = {"player_id": ada.id, "kind": RatingKind.PUZZLES} | serialize_rating(
            Rating(2120, 65, 50)
        )
        await store.database.run_transaction(
            lambda connection: connection.execute(puzzles.insert(), [*rows.values()])
        )
        await store.database.execute_statements(ratings.insert().values(rating_row))

        async def measure_tap(kind, label):
            initial_cpu_seconds = get_cpu_seconds(harness.bot.pid)
            await ada.tap_button(board, label)
            await asyncio.sleep(0.1)  # include the work after the response
            seconds[kind].append(get_cpu_seconds(harness.bot.pid) - initial_cpu_seconds)

        board = (await ada.run_command("pyramid puzzle")).reply
        for round_index in range(rounds):
            if round_index == rounds // 2:  # discard the warm-up, in which the sprite cache is cold
                seconds.clear()
            record = await store.games.get_game(get_game_id(board))
            level = (await store.ratings.get_rating(ada.id, RatingKind.PUZZLES)).target_deal_rating
            rating_gaps.append(abs(record.deal_rating - level))
            for labels in get_button_labels(
                record.game.table, record.best_solution.line, quick=True
            ).values():
                for label in labels if "Next puzzle" not in board.labels else ():
                    await measure_tap("a tap", label)
            seconds["the tap that solves it"].append(seconds["a tap"].pop())
            await measure_tap("`Next puzzle`", "Next puzzle")
    print(f"\nThe farthest puzzle was {max(rating_gaps)} from the solver's level.")
    print_header("CPU ms", "times", "median", "max")
    for kind, samples in seconds.items():
        print_row(kind, len(samples), get_percentile_ms(samples), get_percentile_ms(samples, 1))


def main(count: int = 1600, stored: int = 100_000, rounds: int = 36, seed: int = 0) -> None:
    generated_puzzles, rng = run_parallel_trials(generate_puzzle, count, seed), random.Random(seed)
    print_puzzle_statistics(generated_puzzles, rng)
    asyncio.run(measure_puzzle_cpu_time(generated_puzzles, stored, rounds, rng))


if __name__ == "__main__":
    typer.run(main)
