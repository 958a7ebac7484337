"""Parsers for a board's buttons, which have either an emoji or a label."""

import re

from bot.ui import symbols
from bot.ui.symbols import SPACER_LABEL
from engine.cards import PACK
from renderer.emoji import Icon, get_emoji_name

PRIMARY_STYLE, SECONDARY_STYLE, SUCCESS_STYLE, DANGER_STYLE = 1, 2, 3, 4
CARD_LABELS_BY_EMOJI = {
    get_emoji_name(card, four_colour): str(card) for card in PACK for four_colour in (False, True)
}
_LABELS_BY_EMOJI = CARD_LABELS_BY_EMOJI | symbols.CONTROL_LABELS | {Icon.BLANK: SPACER_LABEL}


def get_button_label(button):
    """Return the label of `button`, or the English name of its emoji if it has no label."""
    return (
        button["label"].replace("\ufe0e", "")
        if button.get("label")
        else _LABELS_BY_EMOJI[button["emoji"]["name"]]
    )


def strip_count(label):
    """Remove a trailing count from `label`: `Draw (24)` becomes `Draw`."""
    return re.sub(r" \(\d+\)$", "", label)


def is_card(label):
    return bool(re.match(r"(10|[2-9AJQK])[♣♦♥♠]", label))


def parse_move_count(text):
    """Parse the move count from `text`, which is a board's alt text or a text board."""
    return int(re.search(r"Moves: (\d+)", text)[1])
