"""The invariants that the fuzzer checks, on messages and on the database."""

import json
import re

from simcord.results import ResponseMessage

from bot.ui.custom_id_codec import parse_custom_id
from bot.views import error_messages
from domain.calendar import get_closing_time
from domain.contests import get_daily_date
from locales import use_language
from locales.catalogues import get_language_codes

from .harness import MessageInspector, get_enabled_components
from .scoreboards import is_scoreboard


def get_error_messages(language):
    """Return the texts in `language` for an internal error and for a component without a handler."""
    with use_language(language):
        return [
            payload.components[0].content
            for payload in (
                error_messages.build_internal_error_message(),
                error_messages.build_unknown_action_message(),
            )
        ]


def find_ids(pattern, text):
    return set(map(int, re.findall(pattern, text)))


def parse_scoreboard_row(row):
    """Return the rank, name and points in `row`, an item of `MessageInspector.ranking` in any language."""
    rank, name, points = re.match(r"(\d+) (\S+) (\d*)", row).groups()
    return int(rank), name, int(points or 0)


class InvariantChecker:
    def __init__(self, harness, users):
        self.env, self.store, self.users = harness.env, harness.store, users
        self.error_messages = [text for code in get_language_codes() for text in get_error_messages(code)]
        self.checked_components = {}  # by message id
        self.scoreboards = {}  # by guild id and day

    async def check_changed_messages(self):
        for channel in {user.channel.id: user.channel for user in self.users}.values():
            for message in list(self.env.backend.messages.get(channel.id, {}).values()):
                if self.checked_components.get(message.id) is not message.components:
                    self.checked_components[message.id] = message.components
                    await self._check_message(message, channel)

    async def check_scoreboard(self, guild_id, day):
        """Check that the scoreboard of `guild_id` and `day` matches the daily leaderboard."""
        scoreboard = self.scoreboards[guild_id, day]
        standings = await self.store.leaderboards.get_daily_standings(guild_id, day)
        expected_rows = [(row.rank, row.name, row.value) for row in standings.rows]
        actual_rows = list(map(parse_scoreboard_row, scoreboard.ranking))
        assert actual_rows == expected_rows, f"Expected {expected_rows} in: {scoreboard.text}"

    async def discard_deleted_scoreboards(self):
        """Stop tracking the scoreboards that were deleted with their guild's data, as the bot has."""
        for key in list(self.scoreboards):
            if not await self.store.scoreboards.get_scoreboard(*key):
                del self.scoreboards[key]

    async def check_closed_contests(self, start, end):
        """Check the dailies and challenges that closed from `start` to `end`, after the scheduled jobs."""
        for guild_id, day in self.scoreboards:
            if start < get_closing_time(day) <= end:
                await self.check_scoreboard(guild_id, day)
        for progress in await self.store.challenges.list_unannounced_challenges():
            assert progress.closes_at > end, f"A closed challenge was not announced: {progress}"

    async def _check_message(self, message, channel):
        text = json.dumps([message.content, message.components], ensure_ascii=False)
        assert not any(error_text in text for error_text in self.error_messages), text
        assert all(
            parse_custom_id(component["custom_id"]) for component in get_enabled_components(message)
        ), text
        channel_users = [user for user in self.users if user.channel.id == channel.id]
        displayed_names = {user.name for user in self.users if user.name in text}
        assert displayed_names <= {user.name for user in channel_users}, (
            f"Message names a user outside the channel: {text}"
        )
        self._check_mentions(message, text, {user.actor.id for user in channel_users})
        inspector = MessageInspector(self.env, ResponseMessage(self.env, message))
        if is_scoreboard(inspector):
            assert "<@" not in text, f"A scoreboard contains a mention: {text}"
            day = get_daily_date(parse_custom_id(inspector.enabled_custom_ids[-1]).contest_id)
            first_scoreboard = self.scoreboards.setdefault((channel.guild.id, day), inspector)
            assert first_scoreboard.message.id == message.id, f"A second scoreboard for {day}: {text}"
            await self.check_scoreboard(channel.guild.id, day)

    def _check_mentions(self, message, text, channel_user_ids):
        assert not message.mention_everyone, f"Message pings everyone: {text}"
        assert not re.search(r"<@\d", json.dumps(message.components)), (
            f"A component contains a mention, which can't ping: {text}"
        )
        user_ids = find_ids(r"<@(\d+)>", text)
        assert user_ids <= channel_user_ids, f"Message mentions a user outside the channel: {text}"
        assert user_ids == set(message.ping_user_ids), f"A user mention doesn't ping: {text}"
        if not message.is_ephemeral:  # The setup panel displays roles as mentions.
            role_ids = find_ids(r"<@&(\d+)>", text)
            assert role_ids == set(message.ping_role_ids), f"A role mention doesn't ping: {text}"
