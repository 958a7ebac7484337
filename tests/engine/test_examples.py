import doctest

import pytest

from engine import game, solver, table


@pytest.mark.parametrize("module", [table, game, solver], ids=lambda module: module.__name__)
def test_doctests_pass(module):
    failed, attempted = doctest.testmod(module)
    assert attempted
    assert not failed
