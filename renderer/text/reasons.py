"""The coach's explanations as text and as highlighted cards."""

from collections.abc import Sequence
from copy import replace
from itertools import batched

from engine.coach.hint_reasons import HintReason
from engine.coach.loss_reasons import BlockReason, LossReason
from engine.moves import DRAW, Move
from engine.table import Pile, Table
from locales import _, ngettext, pgettext

from ..scene import Scene
from .names import format_move_cards

TIMING_REASONS = (BlockReason.EARLY, BlockReason.LATE, BlockReason.MISSED)


def highlight_cards(scene: Scene, cards: Pile) -> Scene:
    """Return `scene` with `cards` highlighted, except those that are already part of a marked move."""
    move_positions = {card for move in (scene.played, scene.hint) if move for card in move.positions}
    return replace(scene, highlighted=frozenset(cards) - move_positions)


def format_move(table: Table, move: Move) -> str:
    if move.positions:
        return format_move_cards(table.deck, move)
    return pgettext("a move's name", "Draw") if move == DRAW else pgettext("a move's name", "Redeal")


def explain_hint(table: Table, purpose: HintReason) -> str:
    card, partner = _format_card_list(table, purpose.cards[:1]), _format_card_list(table, purpose.cards[1:])
    if not purpose.frees_card:
        return _("Keep {card} for {partner}.", card=card, partner=partner)
    if partner:
        return _("That move frees {card} for {partner}.", card=card, partner=partner)
    return _("That move frees {card}.", card=card)


def explain_losing_move(table: Table, move: Move, reason: LossReason | None, button: str) -> tuple[str, str]:
    """Return the cost of the losing `move` and the consequence that lost the game.

    If `reason` is None, refer the player to `button`, which shows the winning line.
    """
    if reason:
        return describe_move_cost(table, move, reason), describe_consequence(table, reason)
    bold_button = f"**{button}**"
    return _("The reason is a long one."), _("Tap {button} to see the win.", button=bold_button)


def describe_move_cost(table: Table, move: Move, reason: LossReason) -> str:
    card, dependent_card = table.deck[reason.consumed], table.deck[reason.dependent]
    if not move.positions:
        # Translators: "it" is a move that lost the game. Here and below, {needy} is a card.
        return _("It buried {card}, which {needy} needed.", card=card, needy=dependent_card)
    if reason.blocked:
        return _("It used up {card}, needed to remove {needy}.", card=card, needy=dependent_card)
    return _("It used up {card}, which {needy} needed.", card=card, needy=dependent_card)


def describe_alternative(table: Table, reason: LossReason) -> str:
    """Describe the winning line's pair in `reason.alternative`, or return "" if there is no such pair."""
    if not reason.alternative:
        return ""
    card, partner = (table.deck[position] for position in reason.alternative)
    return _("{card} could have had {partner} instead.", card=card, partner=partner)


def describe_consequence(table: Table, reason: LossReason, seen_count: int | None = None) -> str:
    """Describe why the dependent card of `reason` loses the game.

    Omit each alternative partner whose explanation requires a position at or above `seen_count`.
    """
    dependent_card = str(table.deck[reason.dependent])
    if reason.blocked:
        card, partner = (table.deck[position] for position in reason.blocked)
        placeholders = {"needy": dependent_card, "card": card, "partner": partner}
        blocked = _(
            "{needy} will then cover {card} in the waste, just when {partner} needs it.", **placeholders
        )
        cost = _("Too few passes are left to wait for {card}.", **placeholders)
        return (
            " ".join((blocked, *_describe_next_pass(table), cost))
            if table.remaining_redeal_count
            else blocked
        )
    if not (reason.blocked_partners or reason.is_partial):
        return _("No other partner is left for {needy}.", needy=dependent_card)
    cards_by_reason = dict[tuple[BlockReason, Pile], list[int]]()
    for other in reason.blocked_partners:
        if seen_count is None or max(other.positions) < seen_count:
            cards_by_reason.setdefault((other.block_reason, other.cause), []).append(other.card)
    sentences = [_("No other partner will do.")]
    for (block_reason, cause), cards in cards_by_reason.items():
        sentences.append(_describe_block_reason(table, dependent_card, cards, block_reason, cause))
        for reserved_card, competing_card in batched(cause[2:], 2, strict=True):
            sentences.append(
                _describe_block_reason(
                    table, dependent_card, [reserved_card], BlockReason.NEEDED, (competing_card,)
                )
            )
    if any(block_reason in TIMING_REASONS for block_reason, _cause in cards_by_reason):
        sentences += _describe_next_pass(table)
    return " ".join(sentences)


def _describe_next_pass(table: Table) -> list[str]:
    """Return the sentence about the direction of the next pass of `table`, if that pass is reversed."""
    if not (table.variant.reversed_redeal and table.remaining_redeal_count):
        return []
    # Translators: the image shows the waste and the stock as one row, in the order of the first pass.
    return [_("The next pass runs right to left.")]


def _describe_block_reason(
    table: Table, dependent_card: str, others: list[int], block_reason: BlockReason, cause: Pile
) -> str:
    count, card, partner = (
        len(others),
        _format_card_list(table, cause[:1]),
        _format_card_list(table, cause[1:2]),
    )
    placeholders = {
        "others": _format_card_list(table, others),
        "choices": " / ".join(str(table.deck[other]) for other in others),
        "needy": dependent_card,
        "card": card,
        "partner": partner,
    }
    match block_reason:
        case BlockReason.ON_TOP:
            # Translators: here and below, {others} is one card or a few, as in "9♥ and 9♦".
            return ngettext("{others} blocks {needy}.", "{others} block {needy}.", count, **placeholders)
        case BlockReason.UNDER:
            return _("{needy} blocks {others}.", **placeholders)
        case BlockReason.NEEDED:
            return _("{others} is needed for {card}.", **placeholders)
        case BlockReason.DEADLOCK:
            return _("{card} blocks {others}, and needs {partner}, which {needy} blocks.", **placeholders)
        case BlockReason.REVERSE_DEADLOCK:
            return ngettext(
                "{card} blocks {needy}, and needs {partner}, which {others} blocks.",
                "{card} blocks {needy}, and needs {partner}, which {others} block.",
                count,
                **placeholders,
            )
        case BlockReason.BURIED:
            return ngettext(
                "{others} is buried in the waste, with no pass left.",
                "{others} are buried in the waste, with no pass left.",
                count,
                **placeholders,
            )
        case BlockReason.EARLY if cause:
            return ngettext(
                "{needy} is blocked until {card} gets {partner}, and by then {others} has gone by.",
                "{needy} is blocked until {card} gets {partner}, and by then {others} have gone by.",
                count,
                **placeholders,
            )
        case BlockReason.EARLY:
            return ngettext(
                "{others} goes by for the last time before {needy} is free.",
                "{others} go by for the last time before {needy} is free.",
                count,
                **placeholders,
            )
        case BlockReason.LATE:
            return _(
                "If {needy} waits for {choices}, {card} stays blocked until {partner} has gone by.",
                **placeholders,
            )
        case BlockReason.COVERED:
            return _(
                "{choices} stays blocked by {cards}.", cards=_format_card_list(table, cause), **placeholders
            )
        case BlockReason.MISSED:
            return _("If {needy} takes {choices}, {card} can't reach {partner}.", **placeholders)


def _format_card_list(table: Table, positions: Sequence[int]) -> str:
    names = [str(table.deck[position]) for position in positions]
    if len(names) < 2:
        return "".join(names)
    return _("{cards} and {last}", cards=", ".join(names[:-1]), last=names[-1])
