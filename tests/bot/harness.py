"""A test harness that drives the bot through the commands, text and components of a simulated guild."""

import re
from datetime import UTC, datetime

import discord
from discord import ComponentType
from simcord.components import walk_components
from simcord.results import ResponseMessage

from bot.ui import custom_ids
from bot.ui.custom_id_codec import CustomId, parse_custom_id
from domain.contests import Contest
from engine.decks.text import format_deck
from engine.grades import Grade, get_grades
from engine.table import Table
from runtime.application import Application

from ..buttons import PRIMARY_STYLE, SPACER_LABEL, get_button_label, is_card, parse_move_count, strip_count
from ..loopback.member_clock import MIN_TAP_INTERVAL
from ..playout import iter_tap_labels
from ..support import find_winnable_deal

INVISIBLE_CHARACTERS = dict.fromkeys(map(ord, "\u2068\u2069\u200b\ufe0e"))
MEDAL_TO_RANK = str.maketrans({"🥇": "`#1`", "🥈": "`#2`", "🥉": "`#3`"})
CUSTOM_ID_TYPES = [
    cls for cls in vars(custom_ids).values() if CustomId in getattr(cls, "__mro__", ())[1:] and cls.name
]


def get_enabled_components(message):
    """Return the enabled buttons and select menus of `message`."""
    components = walk_components(message.components)
    return [
        component for component in components if "custom_id" in component and not component.get("disabled")
    ]


def parse_game_id(message):
    parsed_ids = (parse_custom_id(component["custom_id"]) for component in get_enabled_components(message))
    return next(
        (parsed_id.game_id for parsed_id in parsed_ids if isinstance(parsed_id, custom_ids.GameCustomId)),
        None,
    )


class MessageInspector:
    """A read-only view of the current state of one of the bot's messages."""

    def __init__(self, env, message):
        self.env, self.message = env, message

    @property
    def stored_message(self):
        return self.env.backend.get_message(self.message.channel_id, self.message.id)

    @property
    def is_ephemeral(self):
        return self.message.ephemeral

    def _get_components(self, component_type):
        components = walk_components(self.stored_message.components)
        return [component for component in components if component["type"] == component_type.value]

    @property
    def raw_text(self):
        return self.stored_message.content or "\n".join(
            component["content"] for component in self._get_components(ComponentType.text_display)
        )

    @property
    def text(self):
        return self.raw_text.translate(INVISIBLE_CHARACTERS)

    @property
    def plain_text(self):
        """The text without markdown or line breaks."""
        return " ".join(self.text.replace("-# ", "").replace("**", "").split())

    @property
    def alt_text(self):
        return "".join(
            item["description"]
            for component in self._get_components(ComponentType.media_gallery)
            for item in component["items"]
        )

    @property
    def buttons(self):
        return {
            get_button_label(component): component
            for component in self._get_components(ComponentType.button)
            if get_button_label(component) != SPACER_LABEL
        }

    def get_labels_by_style(self, style):
        return [
            strip_count(label) for label, component in self.buttons.items() if component["style"] == style
        ]

    @property
    def selected_cards(self):
        return list(filter(is_card, self.get_labels_by_style(PRIMARY_STYLE)))

    @property
    def is_board(self):
        names = {
            component["custom_id"].partition(":")[0]
            for component in self._get_components(ComponentType.button)
            if "custom_id" in component
        }
        return bool(names & {"card", "give-up", "new", "share", "puzzle-share", "puzzle-retry"})

    @property
    def enabled_custom_ids(self):
        return [component["custom_id"] for component in get_enabled_components(self.stored_message)]

    @property
    def game_id(self):
        return parse_game_id(self.stored_message)

    @property
    def rows(self):
        return [
            [get_button_label(component) for component in row["components"]]
            for row in self._get_components(ComponentType.action_row)
        ]

    @property
    def cards(self):
        return list(filter(is_card, self.buttons))

    @property
    def move_count(self):
        return parse_move_count(self.alt_text or self.text)

    @property
    def ranking(self):
        """A leaderboard's rows, each formatted like `1 Ada 100 points`."""
        matches = re.findall(r"^`#(\d+)` (.*?) · (.*?)$", self.text.translate(MEDAL_TO_RANK), re.MULTILINE)
        return [" ".join(row).replace("**", "").replace("__", "") for row in matches]

    @property
    def attachments(self):
        return [(file["id"], file["filename"]) for file in self.stored_message.attachments]

    def read_attachment(self):
        (file,) = self.stored_message.attachments
        return self.env.backend.cdn.get(file["url"])

    def find_buttons(self, label):
        """Return the buttons matching `label`, ignoring a trailing count, as in `Draw (24)`.

        A card also matches without its pile suffix, because a card's emoji doesn't include `waste`.
        """
        names = (label, label.split()[0]) if is_card(label) else (label,)
        return [component for name, component in self.buttons.items() if strip_count(name) in names]

    def get_button(self, label):
        (button,) = self.find_buttons(label)
        return button

    def is_enabled(self, label):
        return not self.get_button(label).get("disabled")

    def get_select_menu(self, placeholder):
        (menu,) = (
            component
            for component in self._get_components(ComponentType.select)
            if component["placeholder"] == placeholder
        )
        return menu


class SimulatedPlayer:
    def __init__(self, harness, actor):
        self.harness, self.actor, self.id = harness, actor, actor.id
        self.board = None

    def _process_response(self, result, source=None):
        """Return the newest message that `result` created, or None if it only edited `source`."""
        assert result.acknowledged
        screens = [
            MessageInspector(self.harness.env, message)
            for message in (result.response, *result.followups)
            if message and (not source or message.id != source.message.id)
        ]
        self.board = next((screen for screen in reversed(screens) if screen.is_board), self.board)
        return screens[-1] if screens else None

    async def run_command(self, name, *, source_channel=None, **options):
        name = name if name.startswith("pyramid") else f"pyramid {name}"
        if hasattr(self.actor, "guild"):
            return self._process_response(
                await self.actor.slash(source_channel or self.harness.channel, name, **options)
            )
        return self._process_response(await self.actor.slash(name, **options))

    async def tap_buttons(self, *labels, on=None, interval=MIN_TAP_INTERVAL):
        screen, response = on or self.board, None
        for label in labels:
            assert screen.find_buttons(label), f"No button {label!r} in {list(screen.buttons)}"
            response = await self.click_component(screen, screen.get_button(label)["custom_id"], interval)
        return response

    async def tap_buttons_until_move(self, *labels):
        """Tap `labels` in order until a move is made. With quick play, a pair may need one tap."""
        initial_move_count = self.board.move_count
        for label in labels:
            if self.board.move_count == initial_move_count:
                await self.tap_buttons(label)

    async def click_component(self, screen, custom_id, interval=MIN_TAP_INTERVAL):
        """Click `custom_id` on `screen`, after advancing simcord's frozen clock by `interval` seconds."""
        self.harness.env.backend.advance_clock(interval)
        return self._process_response(await self.actor.click(screen.message, custom_id=custom_id), screen)

    async def click_legacy_button(self, custom_id, on=None, interval=MIN_TAP_INTERVAL):
        """Add a button with an earlier release's `custom_id` to the message `on`, and click it."""
        screen = on or self.board
        row = {"type": 1, "components": [{"type": 2, "style": 2, "label": "Old", "custom_id": custom_id}]}
        if custom_id not in (button["custom_id"] for button in screen.buttons.values()):
            screen.stored_message.components = [*screen.stored_message.components, row]
        response = await self.click_component(screen, custom_id, interval)
        screen.stored_message.components = [
            component for component in screen.stored_message.components if component is not row
        ]
        return response

    async def select_option(self, screen, placeholder, value):
        result = await self.actor.select(
            screen.message, [value], custom_id=screen.get_select_menu(placeholder)["custom_id"]
        )
        return self._process_response(result, screen)

    async def start_ranked_game(self, variant="half-open", seed=0, grade=None, **options):
        """Start a ranked game on the deal for `variant` and `seed`, and return that deal."""
        deal = await self.harness.enqueue_deal(variant, seed, grade)
        await self.run_command("play", variant=variant, **options)
        return deal

    async def start_practice_game(self, deck, variant="half-open", **options):
        return await self.run_command("play", variant=variant, deck=format_deck(deck), **options)

    async def play_solution(self, deal, start=0, stop=None):
        """Play the taps of the optimal line of `deal` whose first move is in `[start:stop]`."""
        quick = (await self.harness.store.players.get_preferences(self.id)).quick_play
        move_indexes = range(len(deal.best.line))[start:stop]
        table = Table.from_deck(deal.variant, deal.deck)
        for index, labels in iter_tap_labels(table, deal.best.line, quick):
            if index in move_indexes:
                assert await self.tap_buttons(*labels) is None

    async def disable_quick_play(self):
        """Disable quick play, so that a draw reveals one card and a pair takes two taps."""
        await self.harness.store.players.update_preferences(self.id, quick_pairs=False)

    async def add_undone_moves(self, count):
        for _ in range(count):
            await self.tap_buttons("Draw")
            await self.undo_move()

    async def undo_move(self):
        await self._tap_and_confirm("Undo", "Undo anyway")

    async def request_hint(self):
        return await self._tap_and_confirm("Hint", "Take the hint")

    async def _tap_and_confirm(self, label, confirmation_label):
        response = await self.tap_buttons(label)
        return (
            await self.tap_buttons(confirmation_label)
            if confirmation_label in self.board.buttons
            else response
        )

    async def resign_game(self):
        await self.tap_buttons("Give up", "Yes, give up")

    async def start_and_resign_game(self, *deal_arguments, **options):
        """Start a ranked game, resign it immediately, and return its deal."""
        deal = await self.start_ranked_game(*deal_arguments, **options)
        await self.resign_game()
        return deal

    async def fetch_ranking(self, board, **options):
        return (await self.run_command("leaderboard", board=board, **options)).ranking


class GuildHarness:
    def __init__(self, env, name="Club"):
        self.env, self.expected_errors = env, 0
        self.guild = env.create_guild(name)
        self.channel = self.guild.create_text_channel("games")

    @property
    def bot(self):
        return self.env.bot

    @property
    def store(self):
        return self.env.application.store

    def add_player(self, name_or_player, *, manager=False):
        """Add a guild member. `name_or_player` is a new user's name, or a player from another guild."""
        user = (
            self.env.create_user(name_or_player)
            if isinstance(name_or_player, str)
            else name_or_player.actor.user
        )
        permissions = discord.Permissions(manage_guild=True)
        roles = [self.guild.create_role("Manager", permissions=permissions)] if manager else []
        return SimulatedPlayer(self, self.guild.add_member(user, roles=roles))

    def create_dm_player(self, player):
        return SimulatedPlayer(self, player.actor.user)

    async def restart_bot(self, **settings):
        previous = self.env.application
        await previous.bot.stop_background_tasks()
        self.env.application = Application(previous.store, previous.worker_pool, shard_count=1, **settings)
        await self.env.restart_bot(self.env.application.bot)

    async def enqueue_deal(self, variant="half-open", seed=0, grade=None):
        """Add a deal to the pool, so that the next game of `variant` uses it, and return it."""
        deal = find_winnable_deal(variant, seed)
        deal = deal._replace(grade=Grade(grade) if grade else get_grades(deal.variant)[0])
        await self.store.deals.add_deal(deal)
        return deal

    async def create_daily(self, seed, grade="hard"):
        """Create today's daily contest from `seed`, and return its deal."""
        deal = find_winnable_deal("three-pass", seed)._replace(grade=Grade(grade))
        await self.store.contests.get_or_create_contest(Contest.create_daily(self.env.now().date(), deal))
        return deal

    async def advance_clock_to(self, time):
        target = datetime.fromisoformat(time).replace(tzinfo=UTC)
        await self.env.advance_time((target - self.env.now()).total_seconds())

    async def simulate_downtime_until(self, time):
        """Stop the scheduled jobs, advance the clock to `time`, and restart the bot.

        This is also faster than `advance_clock_to`, because no job runs in between.
        """
        await self.bot.stop_background_tasks()
        await self.advance_clock_to(time)
        await self.restart_bot()

    def get_channel_messages(self, channel):
        stored_messages = (
            self.env.backend.get_message(channel.id, message.id) for message in channel.history()
        )
        return [MessageInspector(self.env, ResponseMessage(self.env, message)) for message in stored_messages]
