"""The exceptions of a failed request to Discord, and the JSON error codes that the bot handles."""

from enum import IntEnum

import aiohttp
import discord

DISCORD_ERRORS = (discord.HTTPException, aiohttp.ClientError, TimeoutError)


class ErrorCode(IntEnum):
    UNKNOWN_MESSAGE = 10008
    TOO_MANY_ROLES = 30005
    ALREADY_ACKNOWLEDGED = 40060
    MISSING_ACCESS = 50001
    INVALID_FORM_BODY = 50035
    THREAD_ARCHIVED = 50083
    TWO_FACTOR_REQUIRED = 60003
    AUTOMOD_BLOCKED = 200000
    UPLOADS_LIMITED = 400001
