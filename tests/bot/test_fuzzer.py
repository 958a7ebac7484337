"""Fuzz tests of the whole bot.

`PYRAMID_FUZZ=20x3000 pytest tests/bot/test_fuzzer.py -k invariants` performs 20 runs of 3,000 steps with new
seeds, on each database. `PYRAMID_FUZZ=1x3000@77` reproduces the run with seed 77.
"""

import os
import re
import time
from itertools import product

import pytest

from bot.ui.custom_ids import GuildConfigControl, RoleToggleButton
from domain.guild_config import ROLE_KEYS, ConfigKey
from domain.modes import MODES_BY_ID
from engine.variants import VARIANTS

from ..support import parametrize_databases
from .fuzzer import ContestScenario, Fuzzer, Scenario
from .harness import CUSTOM_ID_TYPES

RUN_COUNT, STEP_COUNT, SEED = re.fullmatch(
    r"(\d+)x(\d+)@?(\d*)", os.getenv("PYRAMID_FUZZ", "1x400@1")
).groups()
ALWAYS_DISABLED_IDS = {"gap"}
SETUP_IDS = {
    *(str(GuildConfigControl(key)) for key in ConfigKey if key not in ROLE_KEYS),
    *(str(RoleToggleButton(key, enabled)) for key, enabled in product(ROLE_KEYS, (True, False))),
}


@pytest.mark.parametrize(
    "database_location", ["sqlite", pytest.param("postgres", marks=pytest.mark.slow)], indirect=True
)
@pytest.mark.parametrize("seed", [int(SEED or time.time()) + run for run in range(int(RUN_COUNT))])
async def test_invariants_hold_under_random_input(harness, caplog, monkeypatch, seed):
    await Fuzzer(harness, caplog, monkeypatch, seed).run_steps(int(STEP_COUNT))


@pytest.mark.slow
async def test_fuzzer_covers_every_custom_id_variant_outcome_and_scenario(harness, caplog, monkeypatch):
    fuzzer = Fuzzer(harness, caplog, monkeypatch, seed=0)
    custom_id_names = {cls.name for cls in CUSTOM_ID_TYPES} - ALWAYS_DISABLED_IDS

    def get_uncovered_cases():
        games = fuzzer.games.values()
        outcomes = {(record.mode.id, record.result.won) for record in games if record.result}
        variants = {record.game.variant.id for record in games}
        names = {kind.partition(":")[0] for kind in +fuzzer.usage_counts if isinstance(kind, str)}
        expected = {*custom_id_names, *SETUP_IDS, *Scenario, *VARIANTS, *product(MODES_BY_ID, (True, False))}
        return expected - {*+fuzzer.usage_counts, *names, *variants, *outcomes}

    await fuzzer.run_steps(15_000, until=lambda: not get_uncovered_cases())
    assert not get_uncovered_cases()


@pytest.mark.slow
@parametrize_databases
async def test_fuzzer_finishes_contests_across_days_and_weeks(harness, caplog, monkeypatch):
    fuzzer = Fuzzer(harness, caplog, monkeypatch, seed=int(SEED or time.time()))

    def get_uncovered_cases():
        return {scenario for scenario in ContestScenario if not fuzzer.usage_counts[scenario]}

    await fuzzer.run_steps(5000, until=lambda: not get_uncovered_cases(), contest_weight=1000)
    assert not get_uncovered_cases()
