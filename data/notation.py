"""The stored text format of moves, solutions and game logs. Released databases depend on it.

A line is moves joined by commas: `d` draws, `r` redeals, `21+30` and `5` remove by position.
A log is entries of the form ` ID:ACTION`, where ID is the interaction id in hexadecimal.
"""

from functools import cache

from domain.game_record import LogEntry
from engine.deals import Solution
from engine.game import Action, Game, Hint, LossProof, PlayAction, RewindAction, UndoAction
from engine.moves import DRAW, REDEAL, Line, Move, make_removal

_STOCK_MOVE_CODES = {DRAW: "d", REDEAL: "r"}
_SOLUTION_FLAGS_BY_KEYWORD = {
    "exact": (True, True),
    "win": (True, False),
    "lost": (False, False),
    "unknown": (None, False),
}


def serialize_move_sequence(line: Line) -> str:
    return ",".join(_STOCK_MOVE_CODES.get(move) or "+".join(map(str, move.positions)) for move in line)


def parse_move_sequence(text: str) -> Line:
    return tuple(map(_parse_move, text.split(","))) if text else ()


@cache
def _parse_move(text: str) -> Move:
    return {"d": DRAW, "r": REDEAL}.get(text) or make_removal(*map(int, text.split("+")))


def serialize_solution(solution: Solution) -> str:
    if solution.winnable:
        return f"{'exact' if solution.exact else 'win'} {serialize_move_sequence(solution.line)}"
    return "unknown" if solution.winnable is None else "lost"


def parse_solution(text: str) -> Solution:
    keyword, _, line = text.partition(" ")
    winnable, exact = _SOLUTION_FLAGS_BY_KEYWORD[keyword]
    return Solution(winnable, parse_move_sequence(line), exact)


def serialize_action(action: Action, game: Game) -> str:
    match action:
        case PlayAction(moves):
            return serialize_move_sequence(moves)
        case UndoAction():
            return "undo"
        case RewindAction(tap_count, line):
            return f"rewind={tap_count}" + (f"/{serialize_move_sequence(line)}" if line else "")
        case LossProof(tap_index, win):
            return f"doomed={tap_index}" + (f"/{serialize_move_sequence(win)}" if win else "")
        case Hint((), undo_count, certain):
            return f"{'lost' if certain else 'lost?'}={undo_count or ''}"
        case Hint(line):
            return "hint=" + ("" if line == game.known_win else serialize_move_sequence(line))


def parse_action(text: str, game: Game) -> Action:
    match text.partition("="):
        case "undo", _, _:
            return UndoAction()
        case "rewind", _, details:
            tap_count, _, line = details.partition("/")
            return RewindAction(int(tap_count), parse_move_sequence(line))
        case "doomed", _, details:
            tap_index, _, line = details.partition("/")
            return LossProof(int(tap_index), parse_move_sequence(line))
        case "hint", _, line:
            return Hint(parse_move_sequence(line) or game.known_win)
        case "lost" | "lost?" as keyword, _, undo_count:
            return Hint((), int(undo_count) if undo_count else None, certain=keyword == "lost")
        case _:
            return PlayAction(parse_move_sequence(text))


def serialize_log(entries: tuple[LogEntry, ...], game: Game) -> str:
    """Serialize `entries`. `game` is the state before the first entry."""
    text = ""
    for index, (interaction_id, action) in enumerate(entries):
        if index:
            game = game.apply_action(entries[index - 1].action)
        text += f" {interaction_id:x}:{serialize_action(action, game)}"
    return text


def replay_log(game: Game, log: str) -> tuple[Game, tuple[LogEntry, ...]]:
    """Apply each entry of `log` to `game`. Return the final state and the parsed entries."""
    # One table per tap that is not undone. Without them, every undo would replay the game.
    tables = [game.table]
    entries = list[LogEntry]()
    for entry_text in log.split():
        hex_id, _, action_text = entry_text.partition(":")
        entries.append(LogEntry(int(hex_id, 16), action := parse_action(action_text, game)))
        game = game.undo_tap(tables[-2]) if isinstance(action, UndoAction) else game.apply_action(action)
        tables[len(game.taps) - 1 :] = [game.table]
    return game, tuple(entries)
