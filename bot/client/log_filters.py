"""Logging filters that keep a recurring connection error from flooding the log."""

import logging

import discord

from .errors import ErrorCode
from .retries import describe_connection_error


def add_connection_filters(handler: logging.Handler) -> None:
    handler.addFilter(_shorten_reconnect_record)
    handler.addFilter(lambda record: not _is_already_acknowledged(record))
    handler.addFilter(lambda record: record.msg != "logging in using static token")  # at every login attempt


def _shorten_reconnect_record(record: logging.LogRecord) -> bool:
    """Replace the traceback in the failed gateway reconnect `record` with the failure reason."""
    if record.name == "discord.shard" and record.exc_info and (error := record.exc_info[1]):
        record.msg = f"Can't reach Discord ({describe_connection_error(error)}). {record.getMessage()}"
        record.args, record.exc_info = (), None
    return True


def _is_already_acknowledged(record: logging.LogRecord) -> bool:
    """Return whether `record` reports error 40060: the interaction is already acknowledged.

    `DuplicateProcessDetector` logs the cause.
    """
    return any(
        isinstance(argument, discord.HTTPException) and argument.code == ErrorCode.ALREADY_ACKNOWLEDGED
        for argument in record.args or ()
    )
