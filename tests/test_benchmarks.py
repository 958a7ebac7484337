"""Smoke tests that run every benchmark at a minimal size. They assert nothing about the measurements."""

import pkgutil
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import benchmarks

BENCHMARK_NAMES = [module.name for module in pkgutil.iter_modules(benchmarks.__path__) if not module.ispkg]
# Command-line arguments by benchmark name. A benchmark without an entry fails its test.
MINIMAL_ARGUMENTS = {
    "arranged_deals": "--deals 2",
    "coach": "--deals 2 --other-deals 0",
    "commands": "--stored 5000 --rounds 1",
    "deal_wait": "--members 2",
    "grades": "--deals 2 --variant three-pass",
    "kills": "--kills 1 --players 2",
    "load": "20x1 --games 10 --no-delays --half-core" + " --sync-ms 1" * bool(shutil.which("cc")),
    "losses": "{output_directory} --count 2",
    "memory": "--variant half-open --hint-players 1 --idle-timeout 0",
    "month": "--deals 1 --variant half-open --months 1",
    "puzzles": "--count 2 --stored 200 --rounds 2",
    "rating": "--deals 2 --trials 2",
    "record_release": "HEAD --scenes 1 --output-directory {output_directory}",
    "render": "--games 1 --variant pharaohs",
    "scoreboard": "--members 4 --seconds 1 --move-rate 8",
    "solver": "--variant standard --shuffles 2 --peer {peer}",
    "taps": "--moves 8 --warm-up 1",
    "whole_game": "--deals 1 --other-deals 0 --timed 1 --no-delays",
}
# A stub solver that reports `unknown` and 1 ms for every deck.
STUB_PEER_COMMAND = shlex.join(
    [sys.executable, "-c", "import sys\nfor deck in sys.stdin: print('unknown', 1)"]
)
RESULT_TABLE_PATTERN = re.compile(r"^\|---.*\n\| .*\d", re.MULTILINE)


@pytest.mark.slow
@pytest.mark.parametrize("name", BENCHMARK_NAMES)
def test_benchmark_exits_successfully_and_prints_a_result_table(name, tmp_path):
    arguments = [
        argument.format(output_directory=tmp_path, peer=STUB_PEER_COMMAND)
        for argument in MINIMAL_ARGUMENTS[name].split()
    ]
    command = [sys.executable, "-m", f"benchmarks.{name}", *arguments]
    process = subprocess.run(
        command, cwd=Path(__file__).parents[1], capture_output=True, text=True, timeout=600
    )
    assert process.returncode == 0, process.stderr
    assert RESULT_TABLE_PATTERN.search(process.stdout) and "| nan |" not in process.stdout, process.stdout
