"""A player's preferences, which apply in every guild."""

from typing import Any, NamedTuple

# The stored name of each field of `Preferences`, in order: its column, export key and custom id part.
PREFERENCE_KEYS = (
    "theme",
    "language",
    "four_colour",
    "high_contrast",
    "quick_pairs",
    "private_boards",
    "text_board",
    "hidden",
    "challenge_pings",
    "newcomer",
)


class Preferences(NamedTuple):
    theme: str | None = None
    language: str | None = None  # None uses the Discord locale
    four_colour: bool = False
    high_contrast: bool = False
    quick_play: bool = True  # labelled "quick play"
    ephemeral_boards: bool = False
    text_board: bool = False
    is_hidden: bool = False  # from the leaderboards
    challenge_pings: bool = True
    is_new_player: bool = True  # until the first win

    def to_stored_values(self) -> dict[str, Any]:
        """Return the fields keyed by `PREFERENCE_KEYS`."""
        return dict(zip(PREFERENCE_KEYS, self, strict=True))
