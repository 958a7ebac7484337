"""Slash command definitions. Each callback parses its options and dispatches through the router."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

import discord
from discord import Interaction, app_commands
from discord.app_commands import (
    AppCommandChannel,
    AppCommandContext,
    AppInstallationType,
    Choice,
    Range,
    Transform,
)

from domain.standings import LeaderboardKind
from engine.grades import DIFFICULTIES, RATED, Grade
from engine.variants import VARIANTS
from locales import N_, _
from renderer.text.names import get_grade_name, get_variant_name
from services.game_start.deal_options import DealOptions

from .client.translator import build_localized_choice
from .handlers.dailies import list_matching_dates
from .handlers.help import show_help
from .responses.responder import InteractionResponder
from .router import InteractionRouter
from .routes import HandlerRegistry
from .views.guild_config import RECAP_CHANNEL_TYPES
from .views.help_topics import HELP_TOPICS
from .views.leaderboard import LEADERBOARD_DISPLAYS, PERIOD_LABELS

log = logging.getLogger(__name__)


MAX_DECK_TEXT_LENGTH = 2000  # characters; two packs with commas and emoji suits need about 600


def _build_choices(names: Mapping[Any, str]) -> list[Choice[str]]:
    return [build_localized_choice(str(value), partial(_, name)) for value, name in names.items()]


VARIANT_CHOICES = [
    build_localized_choice(variant.id, partial(get_variant_name, variant)) for variant in VARIANTS.values()
]
GRADE_CHOICES = [build_localized_choice(grade.value, partial(get_grade_name, grade)) for grade in Grade]
VARIANT_DESCRIPTION = N_("Which rules to play by")
DIFFICULTY_DESCRIPTION = N_("How hard the deal is; harder pays more")


def _parse_deal_options(variant: str | None, difficulty: str | None, deals: str | None = None) -> DealOptions:
    return DealOptions(
        VARIANTS.get(variant or ""),
        DIFFICULTIES.get(difficulty or ""),
        deals != "any" if deals else None,
    )


class ChannelIdTransformer(app_commands.Transformer):
    """A channel option converted to its id, because discord.py caches no channels without intents."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        return RECAP_CHANNEL_TYPES

    async def transform(self, interaction: Interaction, value: AppCommandChannel, /) -> int:
        return value.id


class _RoutedCommandGroup(app_commands.Group):
    def __init__(self, router: InteractionRouter, handlers: HandlerRegistry, **options: Any) -> None:
        super().__init__(**options)
        self._router, self._handlers = router, handlers

    async def _dispatch_command[*Options](
        self,
        interaction: Interaction,
        handler: Callable[[InteractionResponder, *Options], Awaitable[None]],
        *options: *Options,
    ) -> None:
        name = interaction.command.qualified_name if interaction.command else "unknown"
        await self._router.dispatch_interaction(
            interaction, f"/{name}", lambda responder: handler(responder, *options)
        )


class PlayerCommandGroup(_RoutedCommandGroup, name="pyramid", description=N_("Play Pyramid Solitaire")):
    @app_commands.command(name="play", description=N_("Start a game, or bring back the one you have running"))
    @app_commands.describe(
        variant=VARIANT_DESCRIPTION,
        difficulty=DIFFICULTY_DESCRIPTION,
        deck=N_("Your own deck, as in 6d 5h Ah Ts …, for practice"),
        deals=N_("Winnable (the default), or any for a plain shuffle"),
        private=N_("Show the board to you alone"),
    )
    @app_commands.choices(
        variant=VARIANT_CHOICES,
        difficulty=[build_localized_choice(RATED.value, partial(get_grade_name, RATED)), *GRADE_CHOICES],
        deals=_build_choices({"winnable": N_("winnable"), "any": N_("any")}),
    )
    async def start_game(
        self,
        interaction: Interaction,
        variant: str | None = None,
        difficulty: str | None = None,
        deck: Range[str, 1, MAX_DECK_TEXT_LENGTH] | None = None,
        deals: str | None = None,
        private: bool | None = None,
    ) -> None:
        await self._dispatch_command(
            interaction,
            self._handlers.play.handle_command,
            _parse_deal_options(variant, difficulty, deals),
            deck,
            private,
        )

    @app_commands.command(
        name="daily", description=N_("Play today's deal: the same for everyone, one try each")
    )
    @app_commands.describe(day=N_("A closed daily, to review or practise"))
    async def play_daily(self, interaction: Interaction, day: Range[str, 1, 100] | None = None) -> None:
        await self._dispatch_command(interaction, self._handlers.dailies.handle_command, day)

    @play_daily.autocomplete("day")
    async def _autocomplete_day(self, interaction: Interaction, query: str) -> list[Choice[str]]:
        list_dates = partial(list_matching_dates, query, interaction.created_at)
        return await self._router.dispatch_autocomplete(
            interaction, "/pyramid daily autocomplete", list_dates
        )

    @app_commands.command(
        name="challenge", description=N_("Play one deal against a member, or against everyone")
    )
    @app_commands.describe(
        player=N_("Whom to challenge; leave this out to let anyone join"),
        variant=VARIANT_DESCRIPTION,
        difficulty=N_("How hard the deal is"),
    )
    @app_commands.choices(variant=VARIANT_CHOICES, difficulty=GRADE_CHOICES)
    async def create_challenge(
        self,
        interaction: Interaction,
        player: discord.User | None = None,
        variant: str | None = None,
        difficulty: str | None = None,
    ) -> None:
        await self._dispatch_command(
            interaction,
            self._handlers.challenges.handle_command,
            player,
            _parse_deal_options(variant, difficulty),
        )

    @app_commands.command(name="puzzle", description=N_("Solve a short endgame at your level"))
    async def start_puzzle(self, interaction: Interaction) -> None:
        await self._dispatch_command(interaction, self._handlers.puzzles.start_next_puzzle)

    @app_commands.command(name="stats", description=N_("Show your record, or another player's"))
    @app_commands.describe(player=N_("Whose record to show"))
    async def show_stats(self, interaction: Interaction, player: discord.User | None = None) -> None:
        await self._dispatch_command(interaction, self._handlers.stats.show_stats, player)

    @app_commands.command(name="leaderboard", description=N_("Show this server's best players"))
    @app_commands.describe(
        board=N_("What to rank by"),
        period=N_("By the UTC calendar"),
        variant=N_("Count one variant only"),
        difficulty=N_("Count one difficulty only"),
    )
    @app_commands.choices(
        board=_build_choices({board: display.title for board, display in LEADERBOARD_DISPLAYS.items()}),
        period=_build_choices(PERIOD_LABELS),
        variant=VARIANT_CHOICES,
        difficulty=GRADE_CHOICES,
    )
    async def show_leaderboard(
        self,
        interaction: Interaction,
        board: str | None = None,
        period: str | None = None,
        variant: str | None = None,
        difficulty: str | None = None,
    ) -> None:
        grade = Grade(difficulty) if difficulty else None
        leaderboard_kind = LeaderboardKind(board) if board else None
        await self._dispatch_command(
            interaction, self._handlers.leaderboard.handle_command, leaderboard_kind, period, variant, grade
        )

    @app_commands.command(name="help", description=N_("Learn the rules, the buttons and the scoring"))
    @app_commands.describe(variant=N_("Whose rules to show"), topic=N_("Which page to open"))
    @app_commands.choices(
        variant=VARIANT_CHOICES,
        topic=_build_choices({key: topic.title for key, topic in HELP_TOPICS.items()}),
    )
    async def show_help(
        self, interaction: Interaction, variant: str | None = None, topic: str | None = None
    ) -> None:
        await self._dispatch_command(interaction, show_help, topic, variant)

    @app_commands.command(
        name="settings",
        description=N_("Choose a theme, a language, quick play, private boards or a text board"),
    )
    async def show_settings(self, interaction: Interaction) -> None:
        await self._dispatch_command(interaction, self._handlers.preferences.show_preferences)

    @app_commands.command(name="data", description=N_("Export or delete everything stored about you"))
    async def show_user_data(self, interaction: Interaction) -> None:
        await self._dispatch_command(interaction, self._handlers.user_data.show_overview)


class AdminCommandGroup(
    _RoutedCommandGroup, name="pyramid-admin", description=N_("Manage Pyramid Solitaire here")
):
    @app_commands.command(
        name="setup", description=N_("Set channels, defaults, the recap and roles, or post a lobby")
    )
    async def show_config(self, interaction: Interaction) -> None:
        await self._dispatch_command(interaction, self._handlers.admin.handle_config)

    @app_commands.command(
        name="recap", description=N_("Choose the channel for the daily recap, or turn the recap off")
    )
    @app_commands.describe(channel=N_("Where to post it; leave this out to turn it off"))
    async def set_recap_channel(
        self, interaction: Interaction, channel: Transform[int, ChannelIdTransformer] | None = None
    ) -> None:
        await self._dispatch_command(interaction, self._handlers.admin.set_recap_channel, channel)

    @app_commands.command(name="new-season", description=N_("Restart this server's leaderboards"))
    async def start_season(self, interaction: Interaction) -> None:
        await self._dispatch_command(interaction, self._handlers.admin.confirm_new_season)

    @app_commands.command(name="remove", description=N_("Take a player off this server's leaderboards"))
    @app_commands.describe(player=N_("Whom to remove"))
    async def remove_player(self, interaction: Interaction, player: discord.User) -> None:
        await self._dispatch_command(interaction, self._handlers.admin.remove_player, player)

    @app_commands.command(
        name="restore", description=N_("Put a removed player back on this server's leaderboards")
    )
    @app_commands.describe(player=N_("Whom to restore"))
    async def restore_player(self, interaction: Interaction, player: discord.User) -> None:
        await self._dispatch_command(interaction, self._handlers.admin.restore_player, player)


class PyramidCommandTree(app_commands.CommandTree[discord.Client]):
    def __init__(self, client: discord.Client, router: InteractionRouter, handlers: HandlerRegistry) -> None:
        super().__init__(client)
        self._router = router
        self.add_command(
            PlayerCommandGroup(
                router,
                handlers,
                allowed_contexts=AppCommandContext(guild=True, dm_channel=True, private_channel=True),
                allowed_installs=AppInstallationType(guild=True, user=True),
            )
        )
        self.add_command(
            AdminCommandGroup(
                router,
                handlers,
                allowed_contexts=AppCommandContext(guild=True),
                allowed_installs=AppInstallationType(guild=True),
                default_permissions=discord.Permissions(manage_guild=True),
            )
        )

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        """Reject `interaction` if its command or option was removed. The router handles other errors."""
        log.warning("Could not parse a command: %s", error)
        await self._router.reject_unknown_action(interaction)
