"""Helpers for guild-level tests: short deals, and a manager's configuration actions."""

import random
from contextlib import contextmanager
from functools import cache

from simcord.components import walk_components

from data.schema import metadata
from domain.contests import Contest
from engine.cards import KING, PACK
from engine.deals import Deal
from engine.grades import Grade
from engine.solver import solve_table
from engine.table import Table
from engine.variants import DAILY_VARIANT

SHORT_DEAL_PAR = 16  # four Kings and twelve pairs
PING_ROLE_NAME, CHAMPION_ROLE_NAME = "Pyramid Daily", "Pyramid Champion"
SETUP_MENUS = {
    "Channels": ("Public in every channel", "Scoreboard"),
    "Games": ("Variant", "Difficulty", "Language"),
    "Recap": ("No recap", "Hour"),
}


@cache
def build_short_deal(seed=0, grade="hard"):
    """Build a deal in which every row pairs within itself, so that winning requires no draw."""
    rng, unused_cards, pyramid = random.Random(seed), list(PACK), []
    rng.shuffle(unused_cards)

    def remove_card(rank_predicate):
        pyramid.append(card := next(card for card in unused_cards if rank_predicate(card.rank)))
        unused_cards.remove(card)
        return card.rank

    for length in range(1, 8):
        if length % 2:
            remove_card(lambda rank: rank == KING)
        for _ in range(length // 2):
            first_rank = remove_card(lambda rank: rank != KING)
            remove_card(lambda rank, first_rank=first_rank: rank + first_rank == KING)
    deck = (*pyramid, *unused_cards)
    solution = solve_table(Table.from_deck(DAILY_VARIANT, deck), shortest=True)
    assert solution.par == SHORT_DEAL_PAR
    return Deal(DAILY_VARIANT, deck, solution, Grade(grade))


async def create_short_daily(harness, seed=0, grade="hard", rating=None):
    deal = build_short_deal(seed, grade)._replace(rating=rating)
    await harness.store.contests.get_or_create_contest(Contest.create_daily(harness.env.now().date(), deal))
    return deal


async def win_game(player, deal, draws=0, hint=False, undone_moves=0):
    await player.add_undone_moves(undone_moves)
    if hint:
        await player.request_hint()
    await player.tap_buttons(*["Draw"] * draws)
    await player.play_solution(deal)


async def win_daily(player, deal, **options):
    await player.run_command("daily")
    await win_game(player, deal, **options)


async def lose_daily(player):
    await player.run_command("daily")
    await player.resign_game()


async def create_challenge(host, opponent=None, seed=0, **options):
    """Create a challenge from `host` to `opponent`, and return its message and its deal."""
    await host.harness.store.deals.add_deal(deal := build_short_deal(seed))
    options |= {"player": opponent.actor} if opponent else {}
    return await host.run_command("challenge", variant="three-pass", difficulty="hard", **options), deal


async def toggle_setting(player, label):
    await player.tap_buttons(label, on=await player.run_command("settings"))


async def delete_user_data(player):
    await player.tap_buttons("Delete my data", "Yes, delete everything", on=await player.run_command("data"))


async def select_setup_option(manager, menu, *values, panel=None):
    """Select `values` in the setup panel's menu whose placeholder is `menu`, and return the panel."""
    panel = panel or await manager.run_command("pyramid-admin setup")
    if "Back" in panel.buttons:
        await manager.tap_buttons("Back", on=panel)
    await manager.tap_buttons(
        next(section for section, menus in SETUP_MENUS.items() if menu in menus), on=panel
    )
    (select_menu,) = (
        component
        for component in walk_components(panel.stored_message.components)
        if component.get("placeholder") == menu
    )
    await manager.actor.select(panel.message, list(values), custom_id=select_menu["custom_id"])
    return panel


async def click_roles_button(manager, label):
    """Click the button `label` in the setup panel's Roles section, and return the panel."""
    panel = await manager.run_command("pyramid-admin setup")
    await manager.tap_buttons("Roles", label, on=panel)
    return panel


async def create_role(manager, kind):
    """Create and return the role of `kind`, which is `ping` or `champion`."""
    assert "⚠️" not in (await click_roles_button(manager, f"Make a {kind} role")).text
    return manager.harness.guild.roles[PING_ROLE_NAME if kind == "ping" else CHAMPION_ROLE_NAME]


@contextmanager
def simulate_bot_removal(harness):
    """Fail guild and channel requests within the context, as Discord does for a bot that was removed."""
    faults = harness.env.backend.faults
    harness.env.inject_error("*", "/guilds/*", status=404, code=10004, times=None)
    harness.env.inject_error("*", "/channels/*", status=403, code=50001, times=None)
    yield
    del faults[-2:]


def get_role_names(player):
    backend, guild = player.harness.env.backend, player.harness.guild
    return {
        backend.get_role(guild.id, role_id).name
        for role_id in backend.get_member(guild.id, player.id).role_ids
    }


def find_requests(harness, method, path_suffix):
    return [
        request
        for request in harness.env.http_requests
        if request.method == method and request.path.endswith(path_suffix)
    ]


async def find_tables_containing(harness, *values):
    rows = {
        name: (await harness.store.database.execute_query(table.select())).all()
        for name, table in metadata.tables.items()
    }
    return {name for name in rows if any(value in row for row in rows[name] for value in values)}
