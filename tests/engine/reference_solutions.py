"""Reference solutions from an independent A* search, as rows of `answer<TAB>deck`."""

from pathlib import Path

from engine.deals import Solution

REFERENCE_DIRECTORY = Path(__file__).with_name("keys")


def read_reference_rows(path: Path) -> list[list[str]]:
    return [row.split("\t") for row in path.read_text().splitlines()]


def contradicts_reference(solution: Solution, answer: str) -> bool:
    """Return whether `solution` contradicts `answer`, which is a par, `win`, `lost` or `unknown`."""
    if solution.winnable is None or answer == "unknown":
        return False
    if solution.winnable and answer.isdigit():
        return solution.par != int(answer) if solution.exact else solution.par < int(answer)
    return solution.winnable == (answer == "lost")
