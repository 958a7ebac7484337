"""Fresh losses of the default variant as the player sees them, for a reader to judge the coach.

Casual strategies play `medium` and `hard` deals. Each loss is from a different deal, and is written as
`NN.png` and `NN.txt`.
"""

import random
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from typing import Annotated

import typer
from discord.ui import TextDisplay

from bot.board.message import BoardMessage, build_board
from domain.game_record import GameRecord
from domain.modes import RANKED_MODE
from engine.coach.loss_reasons import find_loss_reason
from engine.game import Game
from engine.grades import Grade
from engine.players.strategies import make_random_strategy
from engine.variants import DEFAULT_VARIANT
from renderer.board import render_board
from renderer.options import RenderOptions
from services.game_cache import CachedGame

from .coach import play_game
from .harness.reporting import print_header, print_row
from .harness.simulation import PLAYER_FACTORIES, generate_deal, run_parallel_trials

CASUAL_PLAYER_FACTORIES = make_random_strategy, PLAYER_FACTORIES["greedy"], PLAYER_FACTORIES["pyramid first"]
ATTEMPTS_PER_DEAL = 10


def generate_loss(rng: random.Random) -> GameRecord:
    """Return a casual game at the tap where its board reports the loss."""
    grade = rng.choice((Grade.MEDIUM, Grade.HARD))
    while True:
        deal = generate_deal(DEFAULT_VARIANT, rng, grade)
        for _attempt in range(ATTEMPTS_PER_DEAL):
            game = play_game(deal, rng.choice(CASUAL_PLAYER_FACTORIES)(rng))[-1]
            if game.is_known_lost:
                record = GameRecord.from_deal(1, 1, 1, RANKED_MODE, datetime.now(UTC).date(), deal)
                return replace(record, game=game, earns_points=True)


def has_exhaustive_loss_reason(game: Game) -> bool:
    """Return whether lost `game` has a loss reason that covers every alternative partner."""
    if not (losing_move := game.losing_move):
        return False
    table = game.initial_table.apply_line(losing_move.before)
    reason = find_loss_reason(table, losing_move.move, losing_move.win)
    return reason is not None and not reason.is_partial


def format_board_text(board: BoardMessage) -> str:
    header, footer = (
        [component.content for component in components if isinstance(component, TextDisplay)]
        for components in (board.header_components, board.footer_components)
    )
    return "\n".join((*header, "[image]", *footer, ""))


def main(output_directory: Path, count: Annotated[int, typer.Option(min=1)] = 40, seed: int = 0) -> None:
    output_directory.mkdir(parents=True, exist_ok=True)
    records = run_parallel_trials(generate_loss, count, seed)
    for number, record in enumerate(records, 1):
        board = build_board(CachedGame(record.id, record), datetime.now(UTC), {}, ephemeral=True)
        path = output_directory / f"{number:02}.png"
        path.write_bytes(render_board(board.attachment.scene, RenderOptions()))
        path.with_suffix(".txt").write_text(format_board_text(board), encoding="utf-8")
    games = [record.game for record in records]
    delays = [len(game.taps) - 1 - game.lost_from for game in games if game.lost_from]
    print_header("losses", "with a full reason", "taps until reported: median / maximum")
    print_row(count, sum(map(has_exhaustive_loss_reason, games)), f"{median(delays):g} / {max(delays)}")


if __name__ == "__main__":
    typer.run(main)
