"""An oracle that checks the coach's displayed English text against the move that it describes.

It shares no code with the coach, and uses only the rules, the solver, and the win offered to the player. An
unrecognized sentence fails the check.
"""

import re
from copy import replace
from functools import cache
from itertools import accumulate, combinations, product

from engine.solver import solve_table
from engine.table import Table

CARD_PATTERN = r"(?:10|[2-9AJQK])[♣♦♥♠]"
CHECKS_BY_PATTERN = {}


def register_check(sentence):
    """Return a decorator that registers a check for `sentence`, where # is one card and * is one or more."""
    pattern = (
        sentence.replace("*", "((?:@, |@ and |@ / |@ \\+ )*@)").replace("#", "(@)").replace("@", CARD_PATTERN)
    )
    return lambda check: CHECKS_BY_PATTERN.setdefault(pattern, check)


def is_winnable(table):
    return solve_table(table, shortest=False).winnable


def add_extra_passes(table):
    return replace(table, variant=replace(table.variant, passes=table.variant.passes + 8))


def is_in_pyramid(table, card):
    return bool(table.pyramid >> card & 1)


def is_covering(table, upper, lower):
    if not (is_in_pyramid(table, upper) and is_in_pyramid(table, lower)) or table.variant.either_cover:
        return False
    (pile, row, column), (low_pile, low_row, low_column) = (
        table.variant.coordinates[c] for c in (upper, lower)
    )
    return pile == low_pile and row > low_row and 0 <= column - low_column <= row - low_row


def get_last_pass_order(table):
    """Return the cards outside the pyramid in the order of the last pass, with one waste."""
    table = replace(table, variant=replace(table.variant, automatic_kings=False))
    while table.stock_move:
        table = table.apply_move(table.stock_move)
    return table.wastes[0]


def can_reach(table, targets, is_allowed, card=None):
    """Return whether a line from `table` makes all of `targets` playable while `card` has not gone by.

    The search is exhaustive over the pairs that `is_allowed` accepts, with one waste and one card per draw.
    A King is removed as soon as it is playable, which only uncovers cards.
    """
    variant, ranks = table.variant, [deck_card.rank for deck_card in table.deck]

    @cache
    def get_uncovered_positions(pyramid):
        return replace(table, pyramid=pyramid, stock=(), wastes=()).playable_positions

    @cache
    def list_removals(playable):
        kings = [{position} for position in playable if ranks[position] == 13]
        pairs = ({a, b} for a, b in combinations(playable, 2) if ranks[a] + ranks[b] == 13)
        return kings[:1] or list(filter(is_allowed, pairs)), bool(kings)

    @cache
    def list_partner_ranks(pyramid):
        return {13, *(13 - rank for position, rank in enumerate(ranks) if pyramid >> position & 1)}

    pending, visited = [(table.pyramid, table.stock, table.wastes[0], table.remaining_redeal_count)], set()
    while pending:
        if (state := pending.pop()) in visited:
            continue
        visited.add(state)
        pyramid, stock, waste, redeals_left = state
        playable = get_uncovered_positions(pyramid) + stock[: variant.open_stock] + waste[-1:]
        if redeals_left or card not in waste[:-1]:
            if targets.issubset(playable):
                return True
        elif not variant.open_stock and ranks[waste[-1]] not in list_partner_ranks(pyramid):
            continue  # the top of the waste has no partner left, so `card` stays buried
        removals, has_king = list_removals(playable)
        for cards in removals:
            pending.append(
                (
                    pyramid & ~sum(1 << position for position in cards),
                    stock[1:] if stock and stock[0] in cards else stock,
                    waste[:-1] if waste and waste[-1] in cards else waste,
                    redeals_left,
                )
            )
        if stock and not has_king:
            pending.append((pyramid, stock[1:], waste + stock[:1], redeals_left))
        elif redeals_left and not has_king:
            pending.append((pyramid, waste[:: -1 if variant.reversed_redeal else 1], (), redeals_left - 1))
    return False


def is_unreachable_in_every_line(table, card, targets, reserved_pair=frozenset()):
    """Return whether `card` has gone by whenever all of `targets` are playable, unless it was removed.

    The cards of `reserved_pair` take no other partner.
    """

    def is_allowed(pair):
        return card not in pair and (pair == reserved_pair or not pair & reserved_pair)

    return not can_reach(table, targets, is_allowed, card)


class ExplanationChecker:
    """A checker for the explanation of one move. The deck must have no duplicate cards."""

    def __init__(self, table, move, win):
        self.table, self.move, self.next_table = table, move, table.apply_move(move)
        self.tables = list(accumulate(win, Table.apply_move, initial=table))
        self.pairs = [set(win_move.positions) for win_move in win]
        self.dependent, self.blocked_partners, self.matched_names = None, set(), []
        assert self.tables[-1].is_won

    def check_text(self, text):
        """Assert that each sentence of `text` is true. Return the names of the sentence types matched."""
        positions_by_name = {str(card): position for position, card in enumerate(self.table.deck)}
        for sentence in filter(None, map(str.strip, text.replace("**", "").split("."))):
            [(check, match)] = [
                (candidate, candidate_match)
                for pattern, candidate in CHECKS_BY_PATTERN.items()
                if (candidate_match := re.fullmatch(pattern, sentence))
            ]
            groups = [
                [positions_by_name[name] for name in re.findall(CARD_PATTERN, group)]
                for group in match.groups()
            ]
            assert all(check(self, *cards) for cards in product(*groups)), sentence
            self.matched_names.append(check.__name__.removeprefix("check_"))
        if "all_partners_blocked" in self.matched_names:
            named, remaining = self.blocked_partners - self.consumed, self.get_other_partners()
            # Only a loss that is caused by the pass limit may leave a partner unexplained.
            assert named == remaining or (
                named < remaining and is_winnable(add_extra_passes(self.next_table))
            ), text
        return self.matched_names

    def get_other_partners(self):
        remaining = set(range(len(self.table.deck))) - set(self.next_table.discard) - self.consumed
        return {card for card in remaining if self.is_pair(card, self.dependent)}

    def is_pair(self, first, second):
        return self.table.deck[first].rank + self.table.deck[second].rank == 13

    def record_blocked_partner(self, other, dependent=None):
        self.blocked_partners.add(other)
        return (
            dependent in (None, self.dependent)
            and self.is_pair(other, self.dependent)
            and other not in self.next_table.discard
        )

    def record_dependency(self, consumed, dependent):
        self.consumed, self.dependent = {consumed}, dependent
        return {consumed, dependent} in self.pairs and dependent not in self.next_table.discard


@register_check("It used up #, which # needed")
def check_partner_consumed(checker, consumed, dependent):
    return (
        checker.record_dependency(consumed, dependent)
        and consumed in checker.move.positions
        and is_in_pyramid(checker.next_table, dependent)
    )


@register_check("It buried #, which # needed")
def check_card_buried(checker, consumed, dependent):
    was_in_the_waste = any(consumed in waste for waste in checker.table.wastes)
    return (
        checker.record_dependency(consumed, dependent)
        and was_in_the_waste
        and consumed not in (*checker.next_table.playable_positions, *checker.next_table.discard)
    )


@register_check("It used up #, needed to remove #")
def check_removal_prerequisite(checker, consumed, dependent):
    """Check that the game is winnable if the intended partners of the move's cards are replaced by Kings."""
    intended = {card for pair in checker.pairs if pair & set(checker.move.positions) for card in pair}
    kings = {card for card in intended if not is_in_pyramid(checker.table, card)}
    deck = tuple(
        replace(card, rank=13) if position in kings else card
        for position, card in enumerate(checker.table.deck)
    )
    relaxed_table = replace(checker.next_table, deck=deck)
    return (
        checker.record_dependency(consumed, dependent)
        and consumed in checker.move.positions
        and is_winnable(relaxed_table)
    )


@register_check("# will then cover # in the waste, just when # needs it")
def check_waste_blocker(checker, dependent, card, partner):
    return (
        dependent == checker.dependent
        and {card, partner} in checker.pairs
        and not is_in_pyramid(checker.table, card)
    )


@register_check("Too few passes are left to wait for #")
def check_pass_shortage(checker, card):
    return not is_in_pyramid(checker.table, card) and is_winnable(add_extra_passes(checker.next_table))


@register_check("No other partner is left for #")
def check_no_remaining_partner(checker, dependent):
    return dependent == checker.dependent and not checker.get_other_partners()


@register_check("No other partner will do")
def check_all_partners_blocked(checker):
    return is_winnable(checker.next_table) is False


@register_check("* blocks? *")
def check_blocking_card(checker, upper, lower):
    other = lower if upper == checker.dependent else upper
    return (
        checker.dependent in (upper, lower)
        and checker.record_blocked_partner(other)
        and is_covering(checker.next_table, upper, lower)
    )


@register_check("* stays blocked by *")
def check_partner_covered(checker, other, cover):
    table = checker.next_table
    return (
        checker.record_blocked_partner(other)
        and other not in table.playable_positions
        and is_in_pyramid(table, cover)
        and table.variant.cover_masks[other] >> cover & 1
    )


@register_check("# is needed for #")
def check_partner_needed(checker, other, competitor):
    """Check that `competitor` needs `other`, a partner of the dependent card or of a deadlock's cover."""
    is_partner = (
        checker.record_blocked_partner(other)
        if checker.is_pair(other, checker.dependent)
        else checker.is_pair(other, checker.cover)
    )
    return (
        is_partner and {other, competitor} in checker.pairs and is_in_pyramid(checker.next_table, competitor)
    )


@register_check("# blocks *, and needs #, which * blocks?")
def check_deadlock(checker, cover, lower, partner, upper):
    checker.cover = cover
    is_deadlocked = is_covering(checker.next_table, cover, lower) and is_covering(
        checker.next_table, upper, partner
    )
    blocked_partners = (
        checker.record_blocked_partner(upper)
        if lower == checker.dependent
        else checker.record_blocked_partner(lower, upper)
    )
    return blocked_partners and is_deadlocked and {cover, partner} in checker.pairs


@register_check("* (?:is|are) buried in the waste, with no pass left")
def check_partner_buried(checker, other):
    tables = checker.table, checker.next_table  # the image shows the first
    is_covered = all(any(other in waste[:-1] for waste in table.wastes) for table in tables)
    return (
        checker.record_blocked_partner(other)
        and is_covered
        and checker.next_table.remaining_redeal_count == 0
    )


@register_check("* go(?:es)? by for the last time before # is free")
def check_partner_early(checker, other, dependent):
    return (
        checker.record_blocked_partner(other, dependent)
        and not is_in_pyramid(checker.table, other)
        and dependent not in checker.next_table.playable_positions
        and is_unreachable_in_every_line(checker.next_table, other, {dependent})
    )


@register_check("# is blocked until # gets #, and by then * ha(?:s|ve) gone by")
def check_partner_drawn_before_release(checker, dependent, card, partner, other):
    """Check that no line frees `dependent` without that pair, or reaches the pair before `other` goes by."""
    return (
        check_partner_early(checker, other, dependent)
        and checker.is_pair(card, partner)
        and is_in_pyramid(checker.next_table, card)
        and not can_reach(checker.next_table, {dependent}, lambda pair: pair != {card, partner})
        and is_unreachable_in_every_line(checker.next_table, other, {card, partner})
    )


@register_check("If # waits for *, # stays blocked until # has gone by")
def check_partner_late(checker, dependent, other, card, partner):
    """Check that `card` is blocked by `dependent`, which can't take `other` at once."""
    table = checker.next_table
    playable = set(table.playable_positions)
    return (
        check_missed_pair(checker, dependent, other, card, partner)
        and card not in playable
        and (is_covering(table, dependent, card) or table.variant.cover_masks[card] >> dependent & 1)
        and (checker.table.remaining_redeal_count or partner in checker.table.stock)
        and not {dependent, other} <= playable
    )


@register_check("If # takes *, # can't reach #")
def check_missed_pair(checker, dependent, other, card, partner):
    """Check that no such line pairs `card` with `partner`, and that extra passes make the game winnable."""
    table = checker.next_table
    return (
        checker.record_blocked_partner(other, dependent)
        and checker.is_pair(card, partner)
        and is_in_pyramid(table, card)
        and not is_in_pyramid(table, partner)
        and partner not in table.discard
        and not {card, partner} <= set(table.playable_positions)
        and is_winnable(add_extra_passes(table))
        and is_unreachable_in_every_line(table, partner, {card}, {dependent, other})
    )


@register_check("The next pass runs right to left")
def check_reversed_pass(checker):
    table = checker.table
    return (
        table.remaining_redeal_count and get_last_pass_order(table) == (*table.wastes[0], *table.stock)[::-1]
    )


@register_check("# could have had # instead")
def check_alternative(checker, card, partner):
    return card in checker.move.positions and {card, partner} in checker.pairs


@register_check("Start with *")
def check_first_move(checker, card):
    return card in checker.pairs[0]


@register_check("The reason is a long one|Tap Show me(?: how)? to see the win")
def check_no_short_reason(checker):
    return checker.dependent is None


@register_check("Keep # for #")
def check_keeps_card(checker, card, partner):
    """Check that the move consumes `card`, which the win pairs with `partner` later.

    This check and the following ones describe the win's first move, not the losing move.
    """
    return {card, partner} in checker.pairs[1:] and card in checker.move.positions


@register_check("That move frees #")
def check_frees_card(checker, card):
    return card not in checker.table.playable_positions and card in checker.tables[1].playable_positions


@register_check("That move frees # for #")
def check_frees_card_for_partner(checker, card, partner):
    return check_frees_card(checker, card) and {card, partner} in checker.pairs
