"""Helpers that play on the messages of any release, using only custom ids and stored games."""

from sqlalchemy import text

from data.notation import parse_solution, replay_log
from engine.decks.text import parse_cards
from engine.game import Game
from engine.variants import STORED_VARIANTS
from tests.loopback.interactions import Interaction
from tests.loopback.limits import BUTTON, SELECTS

from .databases import create_sync_engine


def get_enabled_components(message):
    """Return the buttons and select menus of `message` that aren't disabled."""
    return [
        component for component in message.get_components(BUTTON, *SELECTS) if not component.get("disabled")
    ]


def find_custom_id(message, *prefixes):
    """Return the first enabled custom id in `message` that starts with one of `prefixes`, tried in order."""
    custom_ids = [component["custom_id"] for component in get_enabled_components(message)]
    return next(
        (
            custom_id
            for prefix in prefixes
            for custom_id in custom_ids
            if f"{custom_id}:".startswith(f"{prefix}:")
        ),
        None,
    )


def click_button(member, message, custom_id):
    data = {"component_type": BUTTON, "custom_id": custom_id}
    return member.discord.deliver_interaction(Interaction(member, data, message))


def load_game(database_location, board):
    """Return the row and the replayed `Game` of the newest game on the message `board`."""
    with create_sync_engine(database_location).connect() as connection:
        query = "SELECT * FROM games WHERE message_id = :id ORDER BY id DESC"
        row = connection.execute(text(query), {"id": board.id}).first()
    plan = parse_solution(row.best).line if row.best else ()
    initial_game = Game.from_deck(STORED_VARIANTS[row.variant], parse_cards(row.deck), plan)
    return row, replay_log(initial_game, row.log)[0]


async def play_move(database_location, board, click):
    """Play the next move of a known win, or any legal move. Return False if `board` has no button for it."""
    row, game = load_game(database_location, board)
    if row.won is not None or game.table.is_stuck:
        return False
    move = (game.known_win or game.table.legal_moves)[0]
    puzzle_prefix = f"puzzle-move:{row.id}:{game.move_count}"  # the format of the third release
    card_prefixes = [
        (f"card:{row.id}:{position}", f"{puzzle_prefix}:{position}") for position in move.positions
    ]
    for prefixes in card_prefixes or [("draw", "draw-on", "redeal", puzzle_prefix)]:
        enabled_ids = {component["custom_id"] for component in get_enabled_components(board)}
        if not (
            custom_id := find_custom_id(board, *prefixes[:-1])
            or (prefixes[-1] in enabled_ids and prefixes[-1])
        ):
            return False
        await click(custom_id)
        # Quick play may need only the first card.
        if load_game(database_location, board)[1].move_count != game.move_count:
            break
    return True
