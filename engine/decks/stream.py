"""Streaming parser for many decks, each on one line or on several."""

from collections.abc import Iterable, Iterator
from itertools import islice, starmap, tee
from typing import NamedTuple

from ..cards import Deck
from ..variants import Coordinates, Variant
from .text import InvalidDeckError, count_cards, parse_cards, parse_deck


class ParseFailure(NamedTuple):
    line: int  # 1-based
    cause: InvalidDeckError
    last_line: int  # where the invalid deck ends; equal to `line` for an invalid token


class _InputRow(NamedTuple):
    """A non-blank input line."""

    line: int
    text: str
    size: int  # token count, including invalid tokens
    failure: ParseFailure | None = None


def read_decks(lines: Iterable[str], variant: Variant) -> Iterator[Deck | ParseFailure]:
    """Yield each deck in `lines` after reading its last line. An invalid deck doesn't affect later decks."""
    rows: Iterator[_InputRow] = (row for row in starmap(_parse_row, enumerate(lines, 1)) if row.size)
    pending, size = list[_InputRow](), 0
    while row := next(rows, None):
        if pending:
            rows, lookahead = tee(rows)
            if not _is_same_deck(size, row.size, variant) or _is_deck_start(size, row, lookahead, variant):
                yield _parse_rows(pending, variant)
                pending, size = [], 0
            del lookahead  # otherwise `tee` buffers every later row for it
        pending.append(row)
        size += row.size
        if size >= variant.deck_size:
            yield _parse_rows(pending, variant)
            pending, size = [], 0
    if pending:
        yield _parse_rows(pending, variant)


def _parse_row(line: int, text: str) -> _InputRow:
    try:
        return _InputRow(line, text, len(parse_cards(text)))
    except InvalidDeckError as error:
        return _InputRow(line, text, count_cards(text), ParseFailure(line, error, line))


def _is_same_deck(pending_size: int, row_size: int, variant: Variant) -> bool:
    """Return whether an input row of `row_size` cards continues a deck that has `pending_size` cards so far.

    This is true if their sum is closer to `variant.deck_size` than either number alone.
    """
    deck_size = variant.deck_size
    distance = abs(pending_size + row_size - deck_size)
    return distance <= abs(pending_size - deck_size) and distance < abs(row_size - deck_size)


def _is_deck_start(
    pending_size: int, row: _InputRow, lookahead: Iterator[_InputRow], variant: Variant
) -> bool:
    """Return whether the input `row` starts a new deck, after `pending_size` cards of the current deck.

    This is true if `row` and the next two rows of `lookahead` have 1, 2 and 3 cards, and `variant` has no
    pyramid that starts near index `pending_size`.
    """
    if row.size != 1 or [later.size for later in islice(lookahead, 2)] != [2, 3]:
        return False
    apexes = (Coordinates(index, 0, 0) for index, rows in enumerate(variant.pyramids) if index and rows >= 3)
    return all(abs(pending_size - variant.coordinates.index(apex)) > 2 for apex in apexes)


def _parse_rows(rows: list[_InputRow], variant: Variant) -> Deck | ParseFailure:
    if failure := next((row.failure for row in rows if row.failure), None):
        return failure
    try:  # The rows are parsed together, because a rank-only deck's suits are assigned across them.
        return parse_deck(" ".join(row.text for row in rows), variant)
    except InvalidDeckError as error:
        return ParseFailure(rows[0].line, error, rows[-1].line)
