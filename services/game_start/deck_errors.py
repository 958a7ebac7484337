"""Localized messages for deck parsing errors."""

from collections.abc import Iterator

from engine.decks.text import CardCountError, InvalidCardError, InvalidDeckError
from locales import _, ngettext
from renderer.text.names import get_variant_name

MAX_QUOTED_TOKEN_LENGTH = 20  # characters
MAX_LISTED_CARDS = 8


def format_deck_error(error: InvalidDeckError, quote: str = "") -> str:
    """Format `error` as a single line, applying `quote` to the invalid token, the only untrusted input."""
    match error:
        case InvalidCardError():
            return " ".join(_describe_invalid_card(error, quote))
        case CardCountError():
            return " ".join(_describe_card_mismatch(error))
    return _("This text is in another encoding. Save it as UTF-8.")


def _describe_invalid_card(error: InvalidCardError, quote: str) -> Iterator[str]:
    token = repr(error.token[:MAX_QUOTED_TOKEN_LENGTH])  # repr escapes invisible characters
    yield _("{typed} is not a card.", typed=quote + token + quote)
    if error.previous_token:
        yield _("It comes after {card}.", card=error.previous_token)
    yield _("Write a rank and a suit, as in 7h, Ts or Q♦.")


def _describe_card_mismatch(error: CardCountError) -> Iterator[str]:
    size, suggested_variant, expected_size = error.size, error.suggested_variant, error.variant.deck_size
    # For a deck of another variant, the repeated and missing cards would be half of the deck.
    if not suggested_variant or abs(size - expected_size) < abs(size - suggested_variant.deck_size):
        if error.repeated:
            yield _("Repeated: {cards}.", cards=_format_card_list(error.repeated))
        if error.missing:
            yield _("Missing: {cards}.", cards=_format_card_list(error.missing))
    if size != expected_size:
        yield ngettext(
            "{variant} takes {n} card, not {size}.",
            "{variant} takes {n} cards, not {size}.",
            expected_size,
            variant=get_variant_name(error.variant),
            size=size,
        )
    if suggested_variant:
        yield _(
            "If this is a deck for {variant}, choose that variant.",
            variant=get_variant_name(suggested_variant),
        )


def _format_card_list(cards: tuple[str, ...]) -> str:
    listed_cards, omitted_count = " ".join(cards[:MAX_LISTED_CARDS]), len(cards) - MAX_LISTED_CARDS
    if omitted_count <= 0:
        return listed_cards
    return ngettext("{cards} and {n} more", "{cards} and {n} more", omitted_count, cards=listed_cards)
