import random
from copy import replace

import pytest

from engine.cards import KING, PACK, Card, shuffle_deck
from engine.decks.similarity import is_similar_deck
from engine.table import Table
from engine.variants import DAILY_VARIANT, VARIANTS, Coordinates

SEVEN_ROW_VARIANT, PHARAOHS_VARIANT, DOUBLE_VARIANT = DAILY_VARIANT, VARIANTS["pharaohs"], VARIANTS["double"]
TRIAL_COUNT = 100


def permute_suits(deck, variant, rng):
    suits = {rank: dict(zip("cdhs", rng.sample("cdhs", 4), strict=True)) for rank in range(1, KING + 1)}
    return tuple(Card(rank, suits[rank][suit]) for rank, suit in deck)


def mirror_pyramid(deck, variant, rng):
    coordinates = variant.coordinates
    return (
        *(deck[coordinates.index(replace(p, column=p.row - p.column))] for p in coordinates),
        *deck[len(coordinates) :],
    )


def permute_families(deck, variant, rng):
    """Permute the ranks of `deck` so that the same positions still pair."""
    ranks = {KING: KING}
    for low, family in enumerate(rng.sample(range(1, 7), 6), 1):
        ranks[low], ranks[KING - low] = rng.sample((family, KING - family), 2)
    return tuple(Card(ranks[rank], suit) for rank, suit in deck)


def permute_ranks(deck, variant, rng):
    ranks = rng.sample(range(1, KING + 1), KING)
    return tuple(Card(ranks[rank - 1], suit) for rank, suit in deck)


def make_swap_transform(swap_count):
    def swap_cards(deck, variant, rng):
        cards = list(deck)
        for _ in range(swap_count):
            a, b = rng.sample(range(len(variant.coordinates)), 2)
            cards[a], cards[b] = cards[b], cards[a]
        return tuple(cards)

    return swap_cards


def fill_deck(fixed_cards, variant, rng):
    """Return a `variant` deck with `fixed_cards` at their coordinates and random cards elsewhere."""
    placed = {
        variant.coordinates.index(coordinate): card
        for coordinate, card in fixed_cards.items()
        if coordinate in variant.coordinates
    }
    rest = list(shuffle_deck(variant.packs, rng))
    for card in placed.values():
        rest.remove(card if card in rest else rest[-1])
    return tuple(placed.get(position) or rest.pop() for position in range(variant.deck_size))


@pytest.mark.parametrize(
    "variant", [SEVEN_ROW_VARIANT, PHARAOHS_VARIANT, DOUBLE_VARIANT], ids=lambda variant: variant.id
)
@pytest.mark.parametrize(
    "transforms",
    [
        (),
        (permute_suits,),
        (mirror_pyramid,),
        (permute_families,),
        (permute_ranks,),
        (make_swap_transform(6),),
        (permute_suits, mirror_pyramid, permute_families, make_swap_transform(4)),
        (permute_suits, mirror_pyramid, permute_ranks, make_swap_transform(3)),
    ],
    ids=lambda transforms: "+".join(transform.__name__ for transform in transforms),
)
def test_transformed_copy_is_detected(variant, transforms):
    rng = random.Random(0)
    for _ in range(TRIAL_COUNT // 4):
        deck = other = shuffle_deck(variant.packs, rng)
        deck = fill_deck(dict(zip(variant.coordinates, deck, strict=False)), variant, rng)
        for transform in transforms:
            deck = transform(deck, variant, rng)
        assert is_similar_deck(deck, other, variant)


@pytest.mark.parametrize(
    ("source", "apex", "target", "new_apex"),
    [
        (SEVEN_ROW_VARIANT, (0, 0, 0), PHARAOHS_VARIANT, (0, 0, 0)),
        (SEVEN_ROW_VARIANT, (0, 0, 0), PHARAOHS_VARIANT, (1, 0, 0)),
        (SEVEN_ROW_VARIANT, (0, 0, 0), DOUBLE_VARIANT, (0, 0, 0)),
        (SEVEN_ROW_VARIANT, (0, 0, 0), DOUBLE_VARIANT, (0, 2, 1)),
        (SEVEN_ROW_VARIANT, (0, 0, 0), SEVEN_ROW_VARIANT, (0, 2, 2)),
        (PHARAOHS_VARIANT, (1, 0, 0), SEVEN_ROW_VARIANT, (0, 1, 0)),
        (DOUBLE_VARIANT, (0, 0, 0), SEVEN_ROW_VARIANT, (0, 0, 0)),
        (DOUBLE_VARIANT, (0, 2, 2), SEVEN_ROW_VARIANT, (0, 0, 0)),
    ],
)
def test_pyramid_copied_into_another_layout_is_detected(source, apex, target, new_apex):
    rng = random.Random(1)
    for _ in range(TRIAL_COUNT // 10):
        other = shuffle_deck(source.packs, rng)
        moved = {
            Coordinates(new_apex[0], row - apex[1] + new_apex[1], column - apex[2] + new_apex[2]): card
            for (pyramid, row, column), card in zip(source.coordinates, other, strict=False)
            if pyramid == apex[0] and 0 <= column - apex[2] <= row - apex[1]
        }
        assert is_similar_deck(permute_families(fill_deck(moved, target, rng), target, rng), other, source)


@pytest.mark.parametrize(("remaining_count", "transform"), [(14, permute_suits), (20, permute_families)])
def test_copy_of_partly_cleared_pyramid_is_detected(remaining_count, transform):
    rng = random.Random(2)
    for _ in range(TRIAL_COUNT // 2):
        table = Table.from_deck(SEVEN_ROW_VARIANT, shuffle_deck(1, rng))
        while table.remaining_count > remaining_count + 1 and not table.is_stuck:
            table = table.apply_move(table.automatic_move or rng.choice(table.removals or table.legal_moves))
        fixed_cards = {
            coordinate: table.deck[position]
            for position, coordinate in enumerate(SEVEN_ROW_VARIANT.coordinates)
            if table.pyramid >> position & 1
        }
        assert is_similar_deck(
            transform(fill_deck(fixed_cards, SEVEN_ROW_VARIANT, rng), SEVEN_ROW_VARIANT, rng),
            table.deck,
            SEVEN_ROW_VARIANT,
        )


@pytest.mark.parametrize(
    "variant", [SEVEN_ROW_VARIANT, PHARAOHS_VARIANT, DOUBLE_VARIANT], ids=lambda variant: variant.id
)
def test_unrelated_decks_do_not_match(variant):
    rng = random.Random(3)
    others = [shuffle_deck(variant.packs, rng) for _ in range(TRIAL_COUNT)]
    for deck in (PACK, tuple(sorted(PACK)), *(shuffle_deck(packs, rng) for packs in (1, 1, 1, 2, 2))):
        assert not any(is_similar_deck(deck, other, variant) for other in others)


def test_stock_is_not_compared():
    rng = random.Random(4)
    other, unrelated = shuffle_deck(1, rng), shuffle_deck(1, rng)
    pyramid = other[: len(SEVEN_ROW_VARIANT.coordinates)]
    assert is_similar_deck(other, pyramid, SEVEN_ROW_VARIANT)
    assert not is_similar_deck(unrelated[: len(pyramid)] + other[len(pyramid) :], pyramid, SEVEN_ROW_VARIANT)
