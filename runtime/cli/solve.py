"""`pyramid solve`."""

import json
from collections.abc import Iterator
from itertools import count
from typing import Annotated, TextIO

import typer

from engine import solver
from engine.cards import Deck
from engine.deals import Solution
from engine.decks.stream import ParseFailure, read_decks
from engine.decks.text import DeckEncodingError, InvalidDeckError
from engine.moves import Move
from engine.table import Table
from engine.variants import DEFAULT_VARIANT, VARIANTS, Variant
from renderer.text.names import format_move_cards, get_variant_name

from .errors import exit_on_error
from .options import BudgetOption, VariantOption

MAX_LINE_LENGTH = 100_000  # characters
USAGE_NOTES_BY_VARIANT = {
    DEFAULT_VARIANT: " Microsoft Solitaire Collection's rules are --variant open-stock."
}

DeckFileArgument = Annotated[
    typer.FileText,
    typer.Argument(
        encoding="utf-8",
        errors="replace",
        show_default=False,
        help="Decks, each on one line or on several. Default: standard input.",
    ),
]


class InvalidInputError(Exception):
    """An error in the input stream as a whole, as opposed to one deck."""


def solve_decks(
    file: DeckFileArgument = "-",  # type: ignore[assignment]  # Typer opens it
    variant: VariantOption = DEFAULT_VARIANT.id,
    verdict: Annotated[bool, typer.Option("--verdict", help="Skip par: stop at the first win.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a deck.")] = False,
    budget: BudgetOption = solver.DEFAULT_MAX_STATES,
) -> None:
    """Say whether each deck can be won, and how in the fewest moves.

    The answer depends on the variant. For a deal from Microsoft Solitaire Collection, use open-stock.
    """
    rules, deck_number, all_valid = VARIANTS[variant], 0, True
    with exit_on_error(InvalidInputError):
        for deck_number, deck in enumerate(read_decks(_read_lines(file), rules), 1):
            # To standard error, so that standard output has one line per deck.
            if deck_number == 1 and not as_json:
                typer.echo(_format_rules_header(rules), err=True)
            if isinstance(deck, ParseFailure):
                all_valid = False
                extent = f" The deck ends on line {deck.last_line}." if deck.last_line > deck.line else ""
                message = _format_deck_error(deck.cause) + extent
                typer.echo(f"Line {deck.line}: {message}", err=True)
                record = _build_json_record(rules, Solution(), ()) | {"error": message, "line": deck.line}
                typer.echo(json.dumps(record) if as_json else f"Deck {deck_number}: bad")
                continue
            solution = solver.solve_table(Table.from_deck(rules, deck), shortest=not verdict, budget=budget)
            typer.echo(
                json.dumps(_build_json_record(rules, solution, deck))
                if as_json
                else f"Deck {deck_number}: {_format_solution(solution, deck)}"
            )
        if not deck_number:
            raise InvalidInputError("The input holds no deck.")
    if not all_valid:
        raise typer.Exit(1)


def _read_lines(file: TextIO) -> Iterator[str]:
    for line_number in count(1):
        if not (line := file.readline(MAX_LINE_LENGTH + 1)):
            return
        if len(line) > MAX_LINE_LENGTH:  # the line may never end, so stop reading
            raise InvalidInputError(
                f"Line {line_number}: over {MAX_LINE_LENGTH:,} characters is no deck. Stopped here."
            )
        if "\0" in line:  # UTF-16 input, so the remaining lines are invalid too
            raise InvalidInputError(f"Line {line_number}: {_format_deck_error(DeckEncodingError())}")
        yield line


def _format_deck_error(cause: InvalidDeckError) -> str:
    from services.game_start.deck_errors import format_deck_error

    return format_deck_error(cause)


def _format_rules_header(variant: Variant) -> str:
    usage_note = USAGE_NOTES_BY_VARIANT.get(variant, "")
    return f"Rules: {get_variant_name(variant)}, --variant {variant.id}.{usage_note}"


def _build_json_record(variant: Variant, solution: Solution, deck: Deck) -> dict[str, object]:
    moves = [
        {"move": kind} | ({"cards": [deck[card].code for card in cards], "positions": cards} if cards else {})
        for kind, cards in solution.line
    ]
    fields = {"winnable": solution.winnable, "par": solution.par, "exact": solution.exact, "moves": moves}
    return {**fields, "variant": variant.id}


def _format_solution(solution: Solution, deck: Deck) -> str:
    def format_move(move: Move) -> str:
        return format_move_cards(deck, move, "+", lambda card: card.code) or move.kind

    if not solution.winnable:
        return "unsettled; a larger --budget may settle it" if solution.winnable is None else "lost"
    length = f"par {solution.par}" if solution.exact else f"in {solution.par} moves or fewer"
    return f"winnable, {length}: {' '.join(map(format_move, solution.line))}"
