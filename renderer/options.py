"""Themes and per-player render options."""

from dataclasses import dataclass
from typing import NamedTuple


class Theme(NamedTuple):
    background: str  # the outer colour of the background gradient
    highlight: str  # the inner colour of the background gradient
    dark: str  # shadows, outlines and panels
    border: str
    card_back: str


THEMES = {
    "green": Theme("#0b5233", "#1f8f58", "#06170f", "#7a4a26", "#a3202e"),
    "midnight": Theme("#111d4a", "#2c55a3", "#070b1d", "#46537e", "#0f7480"),
    "desert": Theme("#6e2f1c", "#c4732f", "#1f0d07", "#5a3420", "#1d4691"),
    "royal": Theme("#380f3f", "#7d2f7c", "#140617", "#85622b", "#17606b"),
}
DEFAULT_THEME = "green"


@dataclass(frozen=True)
class RenderOptions:
    theme: str = DEFAULT_THEME
    four_colour: bool = False
    high_contrast: bool = False
