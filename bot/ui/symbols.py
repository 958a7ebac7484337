"""The emoji of a board's controls, and the labels that replace them on a text board."""

from locales import N_
from renderer.emoji import Icon

UNDO_EMOJI = "↩️"
HINT_EMOJI = "💡"
RESIGN_EMOJI = "🏳️"
SPACER_LABEL = "·"  # the label of a disabled button that fills an empty grid cell

CONTROL_LABELS = {
    Icon.DRAW: N_("Draw"),
    Icon.REDEAL: N_("Redeal"),
    UNDO_EMOJI: N_("Undo"),
    HINT_EMOJI: N_("Hint"),
    RESIGN_EMOJI: N_("Give up"),
}
