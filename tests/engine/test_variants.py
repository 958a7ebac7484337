from copy import replace
from dataclasses import fields

import pytest

from engine.solver.problem import COPIED_RULE_FIELDS
from engine.variants import VARIANTS, Variant

from .brute_force import RULE_VALUES

RULE_FIELDS = {field.name for field in fields(Variant)} - {"id", "rated"}

# Stored games replay under these rules, so none may ever change. New rules need a new id.
NUMERIC_RULE_FIELDS = ("pyramids", "packs", "draw", "wastes", "passes")
RELEASED_RULES = {
    "half-open": ((7,), 1, 1, 1, 2, {"either_cover", "reversed_redeal"}),
    "three-pass": ((7,), 1, 1, 1, 3, {"automatic_kings"}),
    "standard": ((7,), 1, 1, 1, 1, set()),
    "open-stock": ((7,), 1, 1, 1, 3, {"open_stock"}),
    "classic": ((7,), 1, 1, 1, 3, {"open_stock", "clear_all"}),
    "tuts-tomb": ((7,), 1, 3, 1, None, set()),
    "apophis": ((7,), 1, 3, 3, 3, {"clear_all"}),
    "pharaohs": ((7, 6, 2), 1, 0, 0, 1, {"clear_all"}),
    "double": ((9,), 2, 1, 1, 3, {"open_stock"}),
}


@pytest.mark.parametrize("name", RELEASED_RULES)
def test_released_variant_rules_are_unchanged(name):
    variant = VARIANTS[name]
    enabled_flags = {rule for rule in RULE_FIELDS - set(NUMERIC_RULE_FIELDS) if getattr(variant, rule)}
    assert (*(getattr(variant, rule) for rule in NUMERIC_RULE_FIELDS), enabled_flags) == RELEASED_RULES[name]


def test_solver_receives_every_rule_field():
    assert {*COPIED_RULE_FIELDS, "pyramids", "packs", "passes"} == RULE_FIELDS


def test_brute_force_search_varies_every_rule_field():
    assert set(RULE_VALUES) == RULE_FIELDS


def test_positions_can_pair_unless_one_blocks_the_other():
    variant = VARIANTS["standard"]
    assert [other for other in range(10) if not variant.can_pair(1, other)] == [0, 3, 4, 6, 7, 8]
    assert replace(variant, either_cover=True).can_pair(1, 3)
