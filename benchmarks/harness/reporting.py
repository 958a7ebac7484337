"""Percentiles and Markdown table output."""

import math
from collections.abc import Sequence


def get_percentile_ms(seconds: Sequence[float], quantile: float = 0.5) -> float:
    """Return the `quantile` of `seconds` in milliseconds, or NaN if `seconds` is empty."""
    return 1000 * sorted(seconds)[math.ceil(quantile * len(seconds)) - 1] if seconds else math.nan


def print_header(*names: str) -> None:
    print()
    print_row(*names)
    print("|---" * len(names) + "|")


def print_row(*cells: object) -> None:
    texts = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)
