"""A fuzzer that runs random commands, uses random components, and checks invariants after each step.

It reads the commands from Discord's command list and the components from the messages, so it covers new ones
automatically.
"""

import asyncio
import logging
import random
import re
import sys
from collections import Counter, deque
from copy import deepcopy
from datetime import timedelta
from enum import Enum, auto
from itertools import cycle, product
from typing import NamedTuple

from discord import AppCommandOptionType, ComponentType, Permissions
from simcord.actors import _component_interaction
from simcord.interactions import command_leaves
from simcord.results import ResponseMessage

from bot.ui.custom_id_codec import parse_custom_id
from domain.adaptive_difficulty import get_adaptive_grades
from domain.calendar import DAILY_GRACE_PERIOD, DAY, get_closing_time, get_week_end, get_week_start
from domain.contests import get_next_half_hour
from domain.modes import RANKED_MODE
from engine.cards import SYSTEM_RANDOM, shuffle_deck
from engine.decks.text import format_deck
from locales.catalogues import get_language_codes
from renderer.options import THEMES
from services.workers.pool import JobPriority

from ..buttons import DANGER_STYLE
from .harness import GuildHarness, get_enabled_components, parse_game_id
from .invariants import InvariantChecker

GUILD_MEMBERS = {"North": ("Ada", "Ben", "Cyd", "Dee"), "South": ("Dee", "Eli", "Fay", "Gus")}
MANAGER_NAMES = ("Ada", "Dee", "Eli")
HALF_HOUR = timedelta(minutes=30)
# Names of the custom ids that draw or redeal. None matches a custom id whose position is None.
STOCK_ACTION_IDS = ("draw", "draw-on", "redeal", None)
SETUP_CONTROL_NAMES = ("setup", "role", "delete-role")
# Every startup logs warnings about the missing intents and the simulated application's settings.
ALLOWED_LOG_LEVELS = {"discord.state": logging.WARNING, "bot.client.command_sync": logging.WARNING}


class FuzzUser(NamedTuple):
    """A user in one guild or in direct messages. The same account has a different `name` in each."""

    name: str
    actor: object
    channel: object


def seed_deal_generator(seed):
    """Seed `SYSTEM_RANDOM` with `seed` for the lifetime of this process."""
    rng = random.Random(seed)
    SYSTEM_RANDOM.random, SYSTEM_RANDOM.getrandbits = rng.random, rng.getrandbits


def get_custom_id_name(component):
    return component["custom_id"].partition(":")[0]


def get_component_kind(component):
    """Return the custom id's name, or the whole id for a setup control: one name serves many settings."""
    name = get_custom_id_name(component)
    return component["custom_id"] if name in SETUP_CONTROL_NAMES else name


def is_board_button(component):
    return parse_custom_id(component["custom_id"]).is_board_button


class Scenario(Enum):
    """A case that the fuzzer must reach, and that no custom id implies."""

    ADAPTIVE_GRADE_RAISED = auto()
    BOARD_REUSED = auto()
    PROMPT_DISABLED = auto()
    TAP_DEBOUNCED = auto()


class ContestScenario(Enum):
    """A case that the fuzzer must reach by finishing dailies and challenges."""

    DAILY_FINISHED_NEXT_DAY = auto()
    DAILY_FINISHED_NEXT_WEEK = auto()
    CHALLENGE_FINISHED_NEXT_DAY = auto()
    CHALLENGE_FINISHED_NEXT_WEEK = auto()
    SCOREBOARD_EDITED = auto()
    CHAMPION_NAMED = auto()


class Fuzzer:
    def __init__(self, harness, caplog, monkeypatch, seed):
        self.harness, self.env, self.seed, self.caplog = harness, harness.env, seed, caplog
        self.random, self.users = random.Random(seed), []
        self.checker = InvariantChecker(harness, self.users)
        self.step_count, self.recent_steps = 0, deque(maxlen=25)
        self.usage_counts = Counter()  # by component kind, scenario and `choose_least_used_value` key
        self.games = {}  # the last loaded record, by game id
        for name, module in list(sys.modules.items()):  # make runs independent of CPU speed
            if name.startswith(("bot.", "services.")) and hasattr(module, "perf_counter"):
                monkeypatch.setattr(module, "perf_counter", lambda: self.env.now().timestamp())
        monkeypatch.setitem(vars(SYSTEM_RANDOM), "random", None)  # so that teardown restores both
        monkeypatch.setitem(vars(SYSTEM_RANDOM), "getrandbits", None)
        seed_deal_generator(seed)

    async def run_steps(self, max_steps, until=lambda: False, contest_weight=8):
        await self.env.application.worker_pool.run_job(
            seed_deal_generator, self.seed + 1, priority=JobPriority.HIGH
        )
        await self.create_users()
        action_weights = {
            self.run_random_command: 50,
            self.click_random_component: 45,
            self.play_contest: contest_weight,
            self.advance_clock: 4,
            self.restart_bot: 1,
        }
        try:
            while self.step_count < max_steps and not until():
                (action,) = self.random.choices(list(action_weights), action_weights.values())
                await action(self.random.choice(self.users))
        except Exception as error:
            error.add_note("\n".join((f"Seed {self.seed}. Most recent steps:", *self.recent_steps)))
            raise

    async def create_users(self):
        """Create users whose preferences cover every language, every theme and both quick play settings."""
        users = {
            name: self.env.create_user(f"{name}Home") for names in GUILD_MEMBERS.values() for name in names
        }
        preferences = zip(
            users.values(), cycle(get_language_codes()), cycle(THEMES), cycle([True, False, True])
        )
        for user, language, theme, quick_play in preferences:
            await self.harness.store.players.update_preferences(
                user.id, language=language, theme=theme, quick_pairs=quick_play
            )
        self.users += [FuzzUser(user.name, user, user.dm_channel) for user in list(users.values())[::3]]
        for guild_name, names in GUILD_MEMBERS.items():
            guild_harness = GuildHarness(self.env, guild_name)
            manager_role = guild_harness.guild.create_role(
                "Manager", permissions=Permissions(manage_guild=True)
            )
            for name in names:
                roles = [manager_role] if name in MANAGER_NAMES else []
                actor = guild_harness.guild.add_member(users[name], nick=name + guild_name, roles=roles)
                self.users.append(FuzzUser(name + guild_name, actor, guild_harness.channel))

    # Actions

    async def run_random_command(self, user):
        """Run a least-used command as `user`, once per option, so that games also conflict."""
        visible_commands = self.env.backend.visible_commands(
            user_id=user.actor.id, channel_id=user.channel.id
        )
        commands = {
            " ".join(path): leaf for command in visible_commands for path, leaf in command_leaves(command)
        }
        name = self.choose_least_used_value(commands, "commands")
        options = commands[name].get("options", ())
        for attempt in range(len(options) or 1):
            if attempt % 2 == 0:
                chosen_options = [
                    option for option in options if option.get("required") or self.random.random() < 0.4
                ]
            values = {
                option["name"]: self.generate_option_value(user, name, option) for option in chosen_options
            }
            await self.interact_with_message(user, await self.run_command(user, name, **values))

    async def play_contest(self, user):
        """Have the users of `user`'s channel play a daily or a challenge, across midnight or a restart."""
        is_daily, boundary = self.choose_least_used_value(
            list(product((True, False), (None, "day", "week"))), "contests"
        )
        if boundary:
            day = (self.env.now() + 2 * HALF_HOUR).date()
            last_day = get_week_end(day) if boundary == "week" else day
            midnight = get_closing_time(last_day) - DAILY_GRACE_PERIOD
            await self.advance_clock_to(midnight - HALF_HOUR)
        boards = await (self.start_dailies(user) if is_daily else self.start_challenge(user))
        for index, (player, board) in enumerate(boards):
            if boundary and index == len(boards) // 2:
                await self.advance_clock_to(max(midnight, self.env.now()))
            if self.random.random() < 0.3:
                await self.restart_bot(player)
            if self.random.random() < 0.6:
                await self.click_buttons(player, board, "give-up", "resign")
            await self.interact_with_message(player, board, quit_probability=0.01)

    async def start_dailies(self, user):
        """Start the daily for some users of `user`'s channel, and return (user, response) pairs."""
        return [
            (player, await self.run_command(player, "pyramid daily")) for player in self.choose_players(user)
        ]

    async def start_challenge(self, user):
        """Create a challenge in `user`'s channel, have some users join, and return (user, response) pairs."""
        host, *rivals = players = self.choose_players(user)
        options = {"player": rivals[0].actor} if len(rivals) == 1 else {}
        invitation = await self.run_command(host, "pyramid challenge", **options)
        return [(player, await self.click_buttons(player, invitation, "join")) for player in players]

    async def click_random_component(self, user):
        """Use a component from the channel's history, which may be stale or belong to another user."""
        visible_messages = [
            message for message in self.get_messages(user.channel) if message.visible_to(user.actor.id)
        ]
        if candidates := [
            (message, component)
            for message in visible_messages
            for component in get_enabled_components(message)
        ]:
            await self.interact_with_message(
                user, await self.use_component(user, *self.choose_rare_component(candidates))
            )

    async def interact_with_message(self, user, message, quit_probability=None):
        """Keep using `message`: a few taps on a panel, or a game at a random skill level."""
        optimal_move_probability, random_click_probability = (
            self.random.choice([0, 0.8, 1]),
            self.random.choice([0, 0.05, 0.4]),
        )
        quit_probability = quit_probability or self.random.choice([0.01, 0.2, 0.5, 0.5])
        while message and get_enabled_components(message):
            record = await self.load_game(message)
            is_playing = record and not record.result and record.player_id == user.actor.id
            are_all_used = all(
                self.usage_counts[get_component_kind(component)]
                for component in get_enabled_components(message)
            )
            if are_all_used and self.random.random() < (quit_probability if is_playing else 0.15):
                return
            previous_step_count = self.step_count
            if is_playing and are_all_used and self.random.random() >= random_click_probability:
                await self.play_move(user, message, record, optimal_move_probability)
            if self.step_count == previous_step_count:
                message = await self.use_component(
                    user,
                    *self.choose_rare_component(
                        [(message, component) for component in get_enabled_components(message)]
                    ),
                )

    async def play_move(self, user, board, record, optimal_move_probability):
        """Play an optimal or a random move of `record`, if `board` has the buttons for it."""
        game = record.game
        moves = game.table.removals * 5 + game.table.legal_moves
        if not moves:
            return
        is_optimal = game.known_win and self.random.random() < optimal_move_probability
        move = game.known_win[0] if is_optimal else self.random.choice(moves)
        for targets in [[position] for position in move.positions] or [STOCK_ACTION_IDS]:
            for component in get_enabled_components(board):
                custom_id = parse_custom_id(component["custom_id"])
                if getattr(custom_id, "position", custom_id.name) in targets:
                    await self.use_component(user, board, component)
                    break
            updated_record = await self.load_game(board)
            if not updated_record or updated_record.game.table != game.table:
                return

    async def run_command(self, user, name, **values):
        self.simulate_user_delay()
        channel_arguments = [user.channel] if user.channel.guild else []
        invocation = user.actor.slash(*channel_arguments, name, **values)
        return await self.run_step(f"{user.name}: /{name} {values}", invocation)

    async def click_buttons(self, user, message, *custom_id_names):
        """Click each of `custom_id_names` that the newest message has, and return the newest message."""
        for name in custom_id_names:
            components = get_enabled_components(message) if message else []
            if button := next((item for item in components if get_custom_id_name(item) == name), None):
                message = await self.use_component(user, message, button)
        return message

    async def use_component(self, user, message, component):
        """Use `component` of `message` as `user`, record what that covers, and return the response."""
        name = get_custom_id_name(component)
        self.usage_counts[get_component_kind(component)] += 1
        previous_record = await self.load_game(message)
        response = await self.send_interaction(user, message, component)
        if name == "new" and previous_record and parse_game_id(message) != previous_record.id:
            self.usage_counts[Scenario.BOARD_REUSED] += 1
        if name == "erase-server":
            await self.checker.discard_deleted_scoreboards()
        if name in ("swap", "switch-deck") and not get_enabled_components(message):
            self.usage_counts[Scenario.PROMPT_DISABLED] += 1
        if previous_record and previous_record.mode.is_single_attempt and not previous_record.result:
            await self.check_attempt(previous_record.id)
        return response

    async def send_interaction(self, user, message, component):
        """Use `component` of `message` as `user`, sometimes with a double tap, and return the response."""
        self.simulate_user_delay()
        description = f"{user.name}: {component['custom_id']} on {message.id}"
        if component["type"] != ComponentType.button.value:
            value_count = self.random.randint(component.get("min_values", 1), component.get("max_values", 1))
            available_values = [option["value"] for option in component.get("options", ())] or [user.channel]
            values = self.random.sample(available_values, min(value_count, len(available_values)))
            source_message = ResponseMessage(self.env, message)
            selection = user.actor.select(source_message, values, custom_id=component["custom_id"])
            return await self.run_step(f"{description} {values}", selection) or message
        original_message, random_value = deepcopy(message), self.random.random()

        def send_click(source_message, button):
            """Send a click directly: `actor.click` rejects concurrent taps and taps on a removed button."""
            data = {"custom_id": button["custom_id"], "component_type": button["type"]}
            return _component_interaction(user.actor, source_message, data)

        if random_value < 0.03:
            return await self.run_step(
                f"{description}, twice concurrently",
                send_click(original_message, component),
                send_click(original_message, component),
            )
        response = await self.run_step(description, send_click(original_message, component))
        if random_value < 0.1 and get_enabled_components(message):
            self.env.backend.advance_clock(0.25)
            components = get_enabled_components(message)
            index = get_enabled_components(original_message).index(component)
            replacement = components[min(index, len(components) - 1)]
            hits_replacement = random_value < 0.07 and "style" in replacement
            source_message, button = (
                (message, replacement) if hits_replacement else (original_message, component)
            )
            previous_record = await self.load_game(message)
            response = (
                await self.run_step(
                    f"{description}, then {button['custom_id']}", send_click(source_message, button)
                )
                or response
            )
            if previous_record and is_board_button(component) and is_board_button(button):
                record = await self.harness.store.games.get_game(previous_record.id)
                assert record.log == previous_record.log, "The second tap of a double tap made a move"
                self.usage_counts[Scenario.TAP_DEBOUNCED] += 1
        return response or message

    async def advance_clock(self, _user):
        await self.advance_clock_to(self.env.now() + timedelta(hours=self.random.choice([1, 5, 20, 24, 70])))

    async def advance_clock_to(self, target):
        """Advance the clock to `target`, run the scheduled jobs that are due, and check what has closed."""
        start = self.env.now()
        # Advance in one step, or the scheduled jobs of every half hour would run.
        self.env.backend.advance_clock((target - start).total_seconds())
        await self.run_step(f"Advance the clock from {start:%a %H:%M:%S}", self.env.advance_time(60))
        if target >= get_next_half_hour(start):
            await self.checker.check_closed_contests(start, target)

    async def restart_bot(self, _user):
        await self.run_step("Restart the bot", self.harness.restart_bot())
        if self.random.random() < 0.5:
            await self.run_step("Upload the card emoji", self.env.application.emoji_registry.sync_emoji())

    # Random selection

    def simulate_user_delay(self):
        self.env.backend.advance_clock(self.random.choice([1.5, 3, 10]))

    def choose_rare_component(self, candidates):
        """Choose a (message, component) pair from `candidates`, favouring rarely used kinds.

        Danger buttons get a lower weight, because they delete state.
        """
        weights = {}
        for _, component in candidates:
            kind, penalty = get_component_kind(component), 3 if component.get("style") == DANGER_STYLE else 1
            weights[kind] = (1 + self.usage_counts[kind] * penalty) ** -2
        (kind,) = self.random.choices(list(weights), weights.values())
        pairs_by_pattern = {
            re.sub(r"\d+", "", component["custom_id"]): (message, component)
            for message, component in self.random.sample(candidates, len(candidates))
            if get_component_kind(component) == kind
        }
        return pairs_by_pattern[self.choose_least_used_value(pairs_by_pattern, kind)]

    def choose_least_used_value(self, values, category):
        """Choose randomly among the `values` with the lowest usage count in `category`."""
        chosen = min(
            self.random.sample(list(values), len(values)),
            key=lambda value: self.usage_counts[category, value],
        )
        self.usage_counts[category, chosen] += 1
        return chosen

    def generate_option_value(self, user, command, option):
        if option.get("choices"):
            return self.choose_least_used_value([choice["value"] for choice in option["choices"]], command)
        match AppCommandOptionType(option["type"]):
            case AppCommandOptionType.boolean:
                return self.random.random() < 0.5
            case AppCommandOptionType.user:
                return self.random.choice(self.get_channel_users(user)).actor
            case AppCommandOptionType.channel:
                return user.channel
        day = str(self.env.now().date() - self.random.randrange(3) * DAY)
        deck = format_deck(shuffle_deck(1, self.random))[: option["max_length"]]
        return self.random.choice([day, day, deck, deck, deck[:20], "@everyone **`_"])

    def choose_players(self, user):
        channel_users = self.get_channel_users(user)
        return self.random.sample(channel_users, min(self.random.randint(2, 3), len(channel_users)))

    def get_channel_users(self, user):
        return [other for other in self.users if other.channel.id == user.channel.id]

    def get_messages(self, channel):
        return list(self.env.backend.messages.get(channel.id, {}).values())

    async def load_game(self, message):
        game_id = parse_game_id(message)
        if record := game_id and await self.harness.store.games.get_game(game_id):
            self.games[game_id] = record
            is_adaptive = record.mode is RANKED_MODE and not record.difficulty
            if is_adaptive and record.grade in get_adaptive_grades(record.game.variant)[1:]:
                self.usage_counts[Scenario.ADAPTIVE_GRADE_RAISED] += 1
        return record

    # Invariants

    async def run_step(self, description, *actions):
        """Run `actions` concurrently, check the invariants, and return the newest message created, if any."""
        self.step_count += 1
        self.recent_steps.append(f"{self.step_count}. {self.env.now():%a %H:%M:%S} {description}")
        results = list(filter(None, await asyncio.gather(*actions)))
        for record in self.caplog.records:
            assert record.levelno <= ALLOWED_LOG_LEVELS.get(record.name, logging.INFO), self.caplog.text
        self.env.raise_errors()
        assert all(result.acknowledged for result in results), "An interaction was not acknowledged"
        await self.checker.check_changed_messages()
        new_messages = [
            message for result in results for message in (result.response, *result.followups) if message
        ]
        return (
            self.env.backend.get_message(new_messages[-1].channel_id, new_messages[-1].id)
            if new_messages
            else None
        )

    async def check_attempt(self, game_id):
        """If the last step finished the attempt `game_id`, check its scoreboard and record its scenario."""
        record = await self.harness.store.games.get_game(game_id)
        if not record.result:
            return
        if record.mode.is_daily and (
            scoreboard := self.checker.scoreboards.get((record.guild_id, record.day))
        ):
            await self.checker.check_scoreboard(record.guild_id, record.day)
            self.usage_counts[ContestScenario.SCOREBOARD_EDITED] += bool(
                scoreboard.stored_message.edited_timestamp
            )
            self.usage_counts[ContestScenario.CHAMPION_NAMED] += "\n👑" in scoreboard.text
        today, prefix = self.env.now().date(), f"{record.mode.id.upper()}_FINISHED_NEXT"
        if self.env.now() < record.closes_at and record.day < today:
            unit = "WEEK" if record.day < get_week_start(today) else "DAY"
            self.usage_counts[ContestScenario[f"{prefix}_{unit}"]] += 1
