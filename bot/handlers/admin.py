"""`/pyramid-admin`, and the controls of its panel."""

from collections.abc import Callable
from contextlib import suppress

import discord
from discord import ButtonStyle

from domain.guild_config import ROLE_KEYS, ConfigKey, GuildConfig, GuildFault
from engine.grades import DIFFICULTIES
from engine.variants import VARIANTS
from locales import _
from services.errors import UserError
from services.guilds.api import RoleUpdateError
from services.guilds.config import GuildConfigService
from services.guilds.reconciliation import ReconciliationService
from services.guilds.roles import RoleService

from ..client.errors import DISCORD_ERRORS
from ..client.guild_client import GuildClient
from ..client.throttle import RequestThrottle
from ..responses.responder import InteractionResponder
from ..ui import custom_ids
from ..ui.components import UNSET_OPTION_VALUE, build_button, build_confirmation, build_text_message
from ..ui.formatting import escape_display_name
from ..views.guild_config import GUILD_FAULT_MESSAGES, build_config_message, build_role_confirmation
from ..views.lobby import build_lobby_message
from .guild_config import load_guild_config
from .permissions import check_recap_channel, require_manage_guild

# The settings with a select menu. Roles have none, because an existing role may grant channel access.
_VALUE_PARSERS: dict[str, Callable[[str], object]] = {
    ConfigKey.PUBLIC_CHANNELS: int,
    ConfigKey.SCOREBOARD_DISABLED: bool,
    ConfigKey.RECAP_CHANNEL: int,
    ConfigKey.RECAP_HOUR: int,
    ConfigKey.VARIANT: VARIANTS.__getitem__,
    ConfigKey.DIFFICULTY: DIFFICULTIES.__getitem__,
    ConfigKey.LANGUAGE: str,
}


class AdminHandler:
    def __init__(
        self,
        throttle: RequestThrottle,
        config_service: GuildConfigService,
        role_service: RoleService,
        reconciliation_service: ReconciliationService,
    ) -> None:
        self._throttle, self._config_service = throttle, config_service
        self._role_service, self._reconciliation_service = role_service, reconciliation_service

    async def handle_config(
        self, responder: InteractionResponder, custom_id: custom_ids.GuildConfigControl | None = None
    ) -> None:
        """Apply any selection in `custom_id`, then show the config panel with any validation error."""
        config, errors = await self._load_config_as_manager(responder), dict[str, str]()
        if custom_id is None and (config.role_ids or config.public_channel_ids):
            with suppress(*DISCORD_ERRORS):
                await self._reconciliation_service.reconcile_guild(config, responder.context.now)
        if custom_id and custom_id.field and custom_id.field in _VALUE_PARSERS:
            key = ConfigKey(custom_id.field)
            try:
                await self._update_setting(responder, key, _parse_selection(key, responder.selected_values))
            except UserError as error:
                errors[custom_id.field] = str(error)
        await self._show_config(responder, errors, custom_id)

    async def set_role_enabled(
        self, responder: InteractionResponder, custom_id: custom_ids.RoleToggleButton
    ) -> None:
        config, errors = await self._load_config_as_manager(responder), dict[str, str]()
        try:
            await self._role_service.set_role_enabled(config, ConfigKey(custom_id.field), custom_id.enabled)
        except RoleUpdateError as error:
            errors[custom_id.field] = _(GUILD_FAULT_MESSAGES[error.fault])
        await self._show_config(responder, errors, custom_ids.GuildConfigControl(custom_id.field))

    async def confirm_role_deletion(
        self, responder: InteractionResponder, custom_id: custom_ids.RequestRoleDeletionButton
    ) -> None:
        config = await self._load_config_as_manager(responder)
        await responder.show_panel(build_role_confirmation(config, ConfigKey(custom_id.field)))

    async def set_recap_channel(self, responder: InteractionResponder, channel_id: int | None) -> None:
        config = await self._load_config_as_manager(responder)
        fault = await self._update_setting(responder, ConfigKey.RECAP_CHANNEL, channel_id)
        if channel_id is None:
            await responder.send_ephemeral_text(_("The daily recap is off."))
            return
        text = _(
            "I'll post a recap in {channel} at {time} UTC, after each daily that someone here played.",
            channel=f"<#{channel_id}>",
            time=f"{config.recap_hour:02}:00",
        )
        await responder.send_ephemeral_text(f"{text}\n⚠️ {_(GUILD_FAULT_MESSAGES[fault])}" if fault else text)

    async def post_lobby(
        self, responder: InteractionResponder, custom_id: custom_ids.PostLobbyButton
    ) -> None:
        payload = build_lobby_message(await self._load_config_as_manager(responder))
        interaction = responder.interaction
        channel = interaction.client.get_partial_messageable(interaction.channel_id or 0)
        permissions = interaction.app_permissions
        can_send = (
            permissions.send_messages_in_threads if responder.channel_ids[1] else permissions.send_messages
        )
        # A response would show as a reply to the ephemeral panel, which others see as a deleted message.
        if responder.has_channel_access and permissions.view_channel and can_send:
            await channel.send(**payload.to_send_kwargs())
        else:
            await responder.send_message(payload, ephemeral=False)
        await responder.send_ephemeral_text(_("Pin that message, so that members can always find it."))

    async def delete_guild_data(
        self, responder: InteractionResponder, custom_id: custom_ids.DeleteGuildDataButton
    ) -> None:
        config = await self._load_config_as_manager(responder)
        if custom_id.confirmed:
            for key in ROLE_KEYS:
                # A role that the bot can't delete remains, for a manager to delete.
                with suppress(RoleUpdateError, *DISCORD_ERRORS):
                    await self._role_service.set_role_enabled(config, key, enabled=False)
            await self._config_service.delete_guild_data(config.id)
            await responder.edit_message(build_text_message(_("This server's data is deleted.")))
            return
        text = _(
            "**Delete this server's games, leaderboards, seasons, champions, challenges and setup, for "
            "good?** Members keep their own settings, dailies, puzzles, rated games and ratings."
        )
        confirm_button = build_button(
            _("Yes, delete everything"), custom_ids.DeleteGuildDataButton(confirmed=True), ButtonStyle.danger
        )
        cancel_button = build_button(_("Keep the data"), custom_ids.GuildConfigControl(), ButtonStyle.primary)
        await responder.show_panel(
            build_confirmation(text, confirm_button=confirm_button, cancel_button=cancel_button)
        )

    async def confirm_new_season(self, responder: InteractionResponder) -> None:
        config, today = await self._load_config_as_manager(responder), responder.context.today
        season = config.current_season
        if not config.seasons.can_end_season(season, today):
            raise UserError(
                _("Season {number} began today. The next can begin after 00:00 UTC.", number=season + 1)
            )
        await responder.send_ephemeral_text(
            _(
                "**Start a new season?** Every leaderboard here restarts from 00:00 UTC today, so today's "
                "games count in it. Ratings go on, and past seasons stay viewable."
            ),
            build_button(_("Start the new season"), custom_ids.NewSeasonButton(season), ButtonStyle.danger),
        )

    async def start_new_season(
        self, responder: InteractionResponder, custom_id: custom_ids.NewSeasonButton
    ) -> None:
        require_manage_guild(responder)
        context = responder.context
        is_started = await self._config_service.start_season(context, custom_id.ending_season)
        number = (await self._config_service.get_config(context.guild_id)).current_season + 1
        text = (
            _("Season {number} has begun.", number=number)
            if is_started
            else _("Season {number} has already begun.", number=number)
        )
        await responder.edit_message(build_text_message(text))

    async def remove_player(self, responder: InteractionResponder, player: discord.User) -> None:
        await self._config_service.remove_player(
            (await self._load_config_as_manager(responder)).id, player.id
        )
        await responder.send_ephemeral_text(
            _(
                "{player} is off this server's leaderboards. `/pyramid-admin restore` undoes that.",
                player=escape_display_name(player.display_name),
            )
        )

    async def restore_player(self, responder: InteractionResponder, player: discord.User) -> None:
        require_manage_guild(responder)
        name = escape_display_name(player.display_name)
        if await self._config_service.restore_player(responder.context.guild_id, player.id):
            await responder.send_ephemeral_text(
                _("{player} is back on this server's leaderboards.", player=name)
            )
        else:
            await responder.send_ephemeral_text(_("{player} hadn't been removed.", player=name))

    async def _load_config_as_manager(self, responder: InteractionResponder) -> GuildConfig:
        require_manage_guild(responder)
        return await load_guild_config(self._config_service, responder)

    async def _show_config(
        self,
        responder: InteractionResponder,
        errors: dict[str, str],
        custom_id: custom_ids.GuildConfigControl | None,
    ) -> None:
        config = await self._config_service.get_config(responder.context.guild_id)
        player_count = await self._config_service.count_weekly_players(responder.context)
        await responder.show_panel(build_config_message(config, player_count, errors, custom_id))

    async def _update_setting(
        self, responder: InteractionResponder, key: ConfigKey, value: object
    ) -> GuildFault | None:
        async def check_channel(channel_id: int) -> GuildFault | None:
            client, guild_id = responder.interaction.client, responder.context.guild_id
            if guild := await GuildClient.fetch_guild(client, self._throttle, guild_id):
                return await check_recap_channel(guild, channel_id)
            raise UserError(_(GUILD_FAULT_MESSAGES[GuildFault.BOT_NOT_IN_GUILD]))

        return await self._config_service.update_setting(responder.context, key, value, check_channel)


def _parse_selection(key: ConfigKey, selected_values: list[str]) -> object:
    values = tuple(_VALUE_PARSERS[key](value) for value in selected_values if value != UNSET_OPTION_VALUE)
    return values if key is ConfigKey.PUBLIC_CHANNELS else next(iter(values), None)
