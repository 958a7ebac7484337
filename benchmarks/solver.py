"""Benchmark that checks `pyramid solve` against reference answers, and times it against a peer solver.

A reference file is VARIANT.tsv, with rows of `answer<TAB>deck`; an answer is par, `win`, `lost` or `unknown`.

The peer reads one open-stock deck per line, and prints `par<TAB>milliseconds` for each; par 0 means lost.
"""

import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, median
from typing import Annotated, NamedTuple

import typer

from engine.cards import PACK, shuffle_deck
from engine.deals import Solution
from engine.decks.text import format_deck, parse_deck
from engine.moves import Move
from engine.table import Table
from engine.variants import VARIANTS, Variant
from tests.engine.reference_solutions import REFERENCE_DIRECTORY, contradicts_reference, read_reference_rows

from .harness.reporting import print_header, print_row
from .harness.simulation import VariantsOption

EXTERNAL_SOLVER_VARIANT = VARIANTS["open-stock"]


class ProcessMetrics(NamedTuple):
    milliseconds: list[float]  # for each deck
    cpu_seconds: float  # of the whole process, including startup
    megabytes: float  # peak resident size


def wait_for_process(process: subprocess.Popen[str], milliseconds: list[float]) -> ProcessMetrics:
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{process.args} exited with status {process.returncode}")
    return ProcessMetrics(milliseconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def run_solver(variant: Variant, decks: list[str], *options: str) -> tuple[list[Solution], ProcessMetrics]:
    """Solve `decks` with `pyramid solve` and its `options`, and verify each solution by replaying it.

    Latency is measured from writing a deck to reading its result.
    """
    command = [sys.executable, "-m", "runtime", "solve", "--json", "--variant", variant.id, *options]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    solutions, milliseconds = [], []
    for deck in (format_deck(PACK * variant.packs), *decks):  # the first deck absorbs the startup time
        start = time.perf_counter()
        print(deck, file=process.stdin, flush=True)
        answer = json.loads(process.stdout.readline())
        milliseconds.append(1000 * (time.perf_counter() - start))
        line = tuple(Move(move["move"], tuple(move.get("positions", ()))) for move in answer["moves"])
        assert Table.from_deck(variant, parse_deck(deck, variant)).apply_line(line).is_won == bool(
            answer["winnable"]
        )
        solutions.append(Solution(answer["winnable"], line, answer["exact"]))
    process.stdin.close()
    return solutions[1:], wait_for_process(process, milliseconds[1:])


def run_external_solver(command: str, decks: list[str]) -> tuple[list[str], ProcessMetrics]:
    with tempfile.TemporaryFile("w+") as file:
        print(*decks, sep="\n", file=file)
        file.seek(0)
        process = subprocess.Popen(shlex.split(command), stdin=file, stdout=subprocess.PIPE, text=True)
        rows = [row.split() for row in process.stdout]
    answers = ["lost" if par == "0" else par for par, _ in rows]
    return answers, wait_for_process(process, [float(ms) for _, ms in rows])


def verify_solver_results(
    variant: Variant, answers: list[str], decks: list[str]
) -> tuple[list[Solution], dict[str, ProcessMetrics]]:
    """Return the par solutions and both solver modes' metrics. Exit if a result contradicts `answers`."""
    pars, par_metrics = run_solver(variant, decks)
    verdicts, verdict_metrics = run_solver(variant, decks, "--verdict")
    for answer, deck, *solutions in zip(answers, decks, pars, verdicts, strict=True):
        if any(contradicts_reference(solution, answer) for solution in solutions):
            sys.exit(f"{variant.id}: expected {answer} for {deck}, got {solutions}")
    return pars, {"par": par_metrics, "verdict": verdict_metrics}


def verify_reference_results(variant: Variant, reference_rows: list[list[str]]) -> None:
    pars, runs = verify_solver_results(variant, *map(list, zip(*reference_rows, strict=True)))
    proven = sum(solution.exact or solution.winnable is False for solution in pars)
    print_row(
        f"`{variant.id}`", len(reference_rows), proven, *(median(run.milliseconds) for run in runs.values())
    )


def compare_with_peer(peer: str, decks: list[str]) -> None:
    answers, peer_metrics = run_external_solver(peer, decks)
    _pars, solver_metrics = verify_solver_results(EXTERNAL_SOLVER_VARIANT, answers, decks)
    print_header("solver", "mean ms", "median ms", "CPU s", "peak MB", "times faster: mean / median")
    for name, (times, cpu_seconds, megabytes) in ({"peer": peer_metrics} | solver_metrics).items():
        speedup = " / ".join(
            f"{statistic(peer_metrics.milliseconds) / statistic(times):.0f}" for statistic in (mean, median)
        )
        print_row(name, mean(times), median(times), cpu_seconds, round(megabytes), speedup)


def main(
    reference_directory: Annotated[
        Path, typer.Option(help="The directory of reference answers.")
    ] = REFERENCE_DIRECTORY,
    variant: VariantsOption = None,
    peer: Annotated[str | None, typer.Option(help="The other solver's command.")] = None,
    shuffles: Annotated[int, typer.Option(min=1, help="Number of decks for the peer comparison.")] = 60,
    seed: int = 0,
) -> None:
    print_header("variant", "decks", "par exact or deal lost", "par: median ms", "verdict: median ms")
    for variant_id in variant or VARIANTS:
        if (path := reference_directory / f"{variant_id}.tsv").exists():
            verify_reference_results(VARIANTS[variant_id], read_reference_rows(path))
    if peer:
        rng = random.Random(seed)
        compare_with_peer(peer, [format_deck(shuffle_deck(1, rng)) for _ in range(shuffles)])


if __name__ == "__main__":
    typer.run(main)
