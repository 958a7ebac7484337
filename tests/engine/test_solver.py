import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import engine
from engine.cards import PACK, shuffle_deck
from engine.deals import Solution
from engine.decks.text import parse_deck
from engine.solver import Solver, solve_table
from engine.table import Table
from engine.variants import VARIANTS, Variant

from .reference_solutions import REFERENCE_DIRECTORY, contradicts_reference, read_reference_rows

REFERENCE_VARIANT_IDS = sorted(path.stem for path in REFERENCE_DIRECTORY.glob("*.tsv"))


def load_reference_tables(variant_id: str) -> list[tuple[str, Table]]:
    variant = VARIANTS[variant_id]
    rows = read_reference_rows(REFERENCE_DIRECTORY / f"{variant_id}.tsv")
    return [(answer, Table.from_deck(variant, parse_deck(deck, variant))) for answer, deck in rows]


@pytest.mark.parametrize("variant_id", REFERENCE_VARIANT_IDS)
def test_solution_matches_reference(variant_id):
    for answer, table in load_reference_tables(variant_id):
        solution = solve_table(table, shortest=answer != "win")
        assert solution.winnable == (answer != "lost")
        assert table.apply_line(solution.line).is_won == solution.winnable
        if answer.isdigit():
            assert (solution.par, solution.exact) == (int(answer), True)


@pytest.mark.parametrize("variant_id", REFERENCE_VARIANT_IDS)
def test_small_budget_never_contradicts_reference(variant_id):
    unresolved_count = 0
    for answer, table in load_reference_tables(variant_id):
        for budget in (0, 40, 1_000, 8_000):
            solver = Solver(budget)
            solution = solver.shorten_win(table, solver.find_win(table))
            assert not contradicts_reference(solution, answer)
            assert solver.budget >= 0
            unresolved_count += solution.winnable is None
    assert unresolved_count


def test_narrow_beam_never_contradicts_reference():
    inexact_count = 0
    for answer, table in load_reference_tables("apophis"):
        solver = Solver(10**9, max_beam_width=500)
        solution = solver.shorten_win(table, solver.find_win(table))
        assert not contradicts_reference(solution, answer)
        inexact_count += bool(solution.winnable and not solution.exact)
    assert inexact_count


def test_solver_is_deterministic():
    _, table = load_reference_tables("double")[0]
    assert solve_table(table, budget=50_000) == solve_table(table, budget=50_000)


def test_won_table_has_empty_solution():
    _, table = load_reference_tables("classic")[0]
    assert solve_table(table.apply_line(solve_table(table).line)) == Solution(True, (), exact=True)


def test_pyramid_deadlock_is_proven_by_relaxation_within_small_budget():
    variant = VARIANTS["apophis"]
    deck = parse_deck(
        "3h 8c 2s Qs 3c 2d 5c 9d Ts 5h Th 7d 9s 8d 7c 2c 4h Kd 9c 8s Tc 2h 6c 7h 4d 3s 7s 3d "
        "4c 4s Qc Qd Ad Jh 6d Js As 8h 5d 6h 9h 6s Ac Ah Jc Ks 5s Kh Td Jd Qh Kc",
        variant,
    )
    assert solve_table(Table.from_deck(variant, deck), budget=50_000).winnable is False


@pytest.mark.parametrize(
    "variant",
    [
        Variant("tenth", packs=2, draw=2, wastes=2, open_stock=True, passes=None),
        Variant("tenth", pyramids=(10,), packs=2, either_cover=True, automatic_kings=True),
        Variant("tenth", pyramids=(5, 5), draw=3, reversed_redeal=True, passes=4),
    ],
    ids=["long stock", "ten rows", "twins"],
)
def test_solves_full_size_custom_variant(variant):
    rng = random.Random(1)
    tables = [Table.from_deck(variant, shuffle_deck(variant.packs, rng)) for _ in range(5)]
    assert any(table.apply_line(solve_table(table, budget=100_000).line).is_won for table in tables)


def test_rejects_variant_over_size_limit():
    with pytest.raises(ValueError, match="63 pyramid cards"):
        solve_table(Table.from_deck(Variant("tenth", pyramids=(11,), packs=2), PACK * 2))


def test_import_does_not_load_numba_or_numpy():
    modules = ", ".join(
        ("engine.coach.hints", "engine.dealing", "engine.players.odds", "engine.review", "runtime.cli")
    )
    script = f"import sys, {modules}; sys.exit(bool({{'numba', 'numpy'}} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.slow
def test_runs_without_writable_cache_directory(tmp_path):
    package = tmp_path / "engine"
    source = Path(engine.__file__).parent
    shutil.copytree(source, package, ignore=shutil.ignore_patterns("__pycache__"))
    # A file at the directory's path blocks even root, which permissions don't.
    blocked = package / "solver" / "__pycache__"
    blocked.touch()
    directories = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(blocked))
    script = "from engine import solver; solver.warm_up_solver(); print(solver.__file__)"
    output = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | directories
    )
    assert str(package) in output.decode()
