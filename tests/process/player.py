"""An automated player that sees only the board message."""

import re
from itertools import combinations

from engine.cards import KING, RANK_NAMES
from tests.buttons import PRIMARY_STYLE, get_button_label, is_card, parse_move_count, strip_count
from tests.loopback.limits import BUTTON
from tests.loopback.polling import wait_until

_CARD_PATTERN = re.compile(r"(\w+)[♣♦♥♠]")


def get_move_count(board):
    return parse_move_count(board.alt_text or board.text)


def get_game_id(board):
    return int(board.get_components(BUTTON)[0]["custom_id"].split(":")[1])


def is_finished(board):
    return not {"New game", "Share result", "My result", "Rematch"}.isdisjoint(board.labels)


def get_labels_by_style(board, style):
    return [get_button_label(button) for button in board.get_components(BUTTON) if button["style"] == style]


def get_selected_cards(board):
    return list(filter(is_card, get_labels_by_style(board, PRIMARY_STYLE)))


def parse_ranks(labels):
    return {label: RANK_NAMES.index(card[1]) + 1 for label in labels if (card := _CARD_PATTERN.match(label))}


def find_removal(labels):
    """Return the labels of a King or a pair among `labels`, or an empty tuple."""
    ranks = parse_ranks(labels)
    groups = (*combinations(ranks, 1), *combinations(ranks, 2))
    return next((group for group in groups if sum(map(ranks.get, group)) == KING), ())


def choose_next_label(labels, selected):
    """Choose from `labels`: a removal, else a draw, else resignation. After a game, start another."""
    for label in ("New game", "Yes, give up"):
        if label in labels:
            return label
    cards = [label for label in find_removal(labels) if label not in selected]
    stock_labels = [label for label in labels if strip_count(label) in ("Draw", "Redeal")]
    return [*cards, *stock_labels, "Give up"][0]


class AutoPlayer:
    def __init__(self, member):
        self.member, self.board = member, None

    async def start_game(self, **options):
        self.board = (await self.member.run_command("pyramid play", **options)).reply
        return self

    def tap_button(self, label, **options):
        return self.member.tap_button(self.board, label, **options)

    async def play_next_tap(self, on_tap=lambda tap: None):
        """Send the next tap, pass it to `on_tap`, and return it after its response."""
        label = choose_next_label(self.board.labels, get_selected_cards(self.board))
        on_tap(tap := self.tap_button(label))
        await tap
        if label == "New game":  # Slow dealing defers the response, and a rejection is a new message.
            await wait_until(lambda: tap.reply is not self.board or not is_finished(self.board))
            if tap.reply.get_components(BUTTON):
                self.board = tap.reply
        return tap

    async def resign_game(self):
        await self.request_resignation()
        await self.tap_button("Yes, give up")
        await wait_until(lambda: is_finished(self.board))

    async def request_resignation(self):
        await self.tap_button("Give up")
        await wait_until(lambda: "Yes, give up" in self.board.labels)  # possibly from an in-flight edit

    async def finish_game(self):
        while not is_finished(self.board):
            await self.play_next_tap()
