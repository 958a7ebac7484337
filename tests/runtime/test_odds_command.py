import json
import subprocess
import sys

import pytest

from engine.players.odds import WinnabilityEstimate, simulate_players, solve_sample
from engine.solver import DEFAULT_MAX_STATES
from engine.variants import VARIANTS


def run_odds_command(*options: str) -> str:
    """Run `pyramid odds` with `options` and return its output. It forks, so it needs a subprocess."""
    command = [sys.executable, "-c", "from runtime.cli import app; app()", "odds"]
    options = ("--variant", "three-pass", "--deals", "60", "--seed", "7", *options)
    return subprocess.check_output([*command, *options], text=True)


def test_counts_the_verdicts_of_the_seeds_shuffles():
    variant = VARIANTS["three-pass"]
    winnable = [index for index in range(60) if solve_sample(variant, 7, DEFAULT_MAX_STATES, index)]
    wins = zip(*(simulate_players(variant, 7, index) for index in winnable), strict=True)
    record = json.loads(run_odds_command("--json", "--jobs", "2"))
    assert record.pop("players") == pytest.approx(
        {player: sum(won) / 60 for player, won in zip(("casual", "careful", "sphinx"), wins, strict=True)}
    )
    counts = {"winnable": len(winnable), "unsettled": 0, "deals": 60}
    interval = list(WinnabilityEstimate(**counts).confidence_interval)
    assert record == {"variant": "three-pass", **counts, "interval": interval, "seed": 7}


def test_names_the_rules_and_the_players():
    text = run_odds_command("--games", "5")
    assert (
        "under the three-pass rules" in text and "going by 5 winnable ones" in text and "The Sphinx: " in text
    )
    assert "Sphinx" not in run_odds_command("--games", "0")


def test_unsettled_deals_are_shown_and_widen_the_interval():
    text = run_odds_command("--budget", "5")
    assert "0 of 60 deals winnable" in text and "the interval allows for both" in text
