import json

import pytest
from typer.testing import CliRunner

from engine.decks.text import parse_deck
from engine.moves import Move
from engine.table import Table
from engine.variants import VARIANTS
from runtime.cli import app

from ..engine.reference_solutions import REFERENCE_DIRECTORY, read_reference_rows

VARIANT = VARIANTS["three-pass"]
(PAR, WINNABLE_DECK), *_, (_, UNWINNABLE_DECK) = read_reference_rows(REFERENCE_DIRECTORY / "three-pass.tsv")


def run_solve_command(text: str | bytes, *options: str):
    return CliRunner().invoke(app, ["solve", "--variant", VARIANT.id, *options], input=text)


def parse_json_records(result) -> list[dict]:
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_json_output_contains_a_winning_line():
    result = run_solve_command(f"{WINNABLE_DECK}\n{UNWINNABLE_DECK}\n", "--json")
    won, lost = parse_json_records(result)
    assert result.exit_code == 0
    assert lost == {"winnable": False, "par": None, "exact": False, "moves": [], "variant": VARIANT.id}
    assert (won["winnable"], won["par"], won["exact"], len(won["moves"])) == (True, int(PAR), True, int(PAR))
    line = tuple(Move(move["move"], tuple(move.get("positions", ()))) for move in won["moves"])
    assert Table.from_deck(VARIANT, parse_deck(WINNABLE_DECK, VARIANT)).apply_line(line).is_won
    for move in won["moves"]:
        assert move.get("cards", []) == [WINNABLE_DECK.split()[card] for card in move.get("positions", ())]


def test_plain_output_has_a_line_for_each_deck():
    won, lost = run_solve_command(f"{WINNABLE_DECK}\n{UNWINNABLE_DECK}\n").stdout.splitlines()
    assert won.startswith(f"Deck 1: winnable, par {PAR}: ") and len(won.split(": ")[2].split()) == int(PAR)
    assert lost == "Deck 2: lost"


def test_verdict_option_reports_no_exact_par():
    (won,) = parse_json_records(run_solve_command(WINNABLE_DECK, "--json", "--verdict"))
    assert won["winnable"] and not won["exact"] and won["par"] == len(won["moves"])


def test_exhausted_budget_is_not_reported_as_a_loss():
    assert (
        parse_json_records(run_solve_command(WINNABLE_DECK, "--json", "--budget", "5"))[0]["winnable"] is None
    )
    assert "unsettled" in run_solve_command(WINNABLE_DECK, "--budget", "5").stdout


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + WINNABLE_DECK + "\r\n\r\n",
        WINNABLE_DECK.upper().replace(" ", ",\t"),
        WINNABLE_DECK.replace("T", "10").replace("h", "♥"),
        WINNABLE_DECK.replace(" ", "\r\n", 30),
    ],
)
def test_every_input_format_gives_the_same_output(text, tmp_path):
    (file := tmp_path / "decks.txt").write_bytes(text.encode())
    assert (
        run_solve_command("", str(file)).stdout
        == run_solve_command(text.encode()).stdout
        == run_solve_command(WINNABLE_DECK).stdout
    )


def test_invalid_deck_keeps_its_index_and_sets_the_exit_status():
    result = run_solve_command(f"{UNWINNABLE_DECK}\n\n{WINNABLE_DECK[3:]}\n{WINNABLE_DECK}\n", "--json")
    assert [record["winnable"] for record in parse_json_records(result)] == [False, None, True]
    assert (
        parse_json_records(result)[1]["line"] == 3
        and WINNABLE_DECK[:2] in parse_json_records(result)[1]["error"]
    )
    assert result.stderr.startswith(f"Line 3: Missing: {WINNABLE_DECK[:2]}.")
    assert result.exit_code == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [(b"", "no deck"), (b"\x89PNG\x00", "UTF-8"), (b"7h " * 1_000_000, "Line 1: over 100,000")],
    ids=["empty", "binary", "absurd"],
)
def test_input_without_a_deck_is_rejected(text, message):
    result = run_solve_command(text)
    assert result.exit_code == 1 and message in result.stderr


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_utf_16_input_prints_one_hint(encoding):
    result = run_solve_command(f"{WINNABLE_DECK}\r\n{UNWINNABLE_DECK}\r\n".encode(encoding))
    (line,) = result.stderr.splitlines()
    assert line.endswith("Save it as UTF-8.") and (result.exit_code, result.stdout) == (1, "")


def test_output_names_the_variant_and_the_microsoft_variant():
    assert (
        run_solve_command(UNWINNABLE_DECK).stderr == "Rules: Relaxed (Three Passes), --variant three-pass.\n"
    )
    default_stderr = CliRunner().invoke(app, ["solve", "--verdict"], input=UNWINNABLE_DECK).stderr
    assert "half-open" in default_stderr and "Microsoft" in default_stderr and "open-stock" in default_stderr
    assert "Microsoft" in run_solve_command("", "--help").stdout


def test_unknown_variant_is_rejected():
    result = run_solve_command(WINNABLE_DECK, "--variant", "klondike")
    assert result.exit_code == 2 and "klondike" in result.stderr
