"""Helpers for the daily scoreboard on a loopback Discord."""

import re

from .player import AutoPlayer

_ROW_PATTERN = re.compile(r"^(?:`#\d+`|[🥇🥈🥉]) .*", re.MULTILINE)


def list_public_messages(*channels):
    return [
        message for channel in channels for message in channel.messages.values() if not message.is_ephemeral
    ]


def parse_rows(message):
    return _ROW_PATTERN.findall(message.text)


async def start_daily(member):
    player = AutoPlayer(member)
    player.board = (await member.run_command("pyramid daily")).reply
    return player


async def fetch_daily_rows(discord, channel):
    """Return the rows of the `daily` leaderboard, as a member who hasn't played sees them in `channel`."""
    observer = discord.create_member("observer", channel)
    return parse_rows((await observer.run_command("pyramid leaderboard", board="daily")).reply)
