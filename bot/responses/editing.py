"""Edits of a message without a current interaction on it, and the retry of a failed edit."""

import time
from typing import NamedTuple

import discord

from domain.game_record import MessageRef

from ..client.errors import DISCORD_ERRORS
from ..ui.components import MessagePayload
from .delivery import DeliveryFallback, DeliveryStrategy, FallbackPolicy, deliver_payload
from .responder import InteractionResponder

EDIT_TIMEOUT = 20  # seconds; a message's later edits queue behind the current one
# In seconds, less a margin for the latency of the interaction and of the edit.
INTERACTION_TOKEN_TTL = 15 * 60 - 5

_EDIT_RETRY_POLICY: FallbackPolicy = dict.fromkeys(
    (DeliveryFallback.NEXT_STRATEGY, DeliveryFallback.LABELS, DeliveryFallback.TEXT), lambda _error: True
)

type EditStrategy = DeliveryStrategy[object]


class EditToken(NamedTuple):
    """An earlier interaction's webhook, which can edit its message until the token expires."""

    webhook: discord.Webhook
    expires_at: float  # by the monotonic clock

    @classmethod
    def from_responder(cls, responder: InteractionResponder) -> EditToken:
        return cls(responder.interaction.followup, time.monotonic() + INTERACTION_TOKEN_TTL)


def get_edit_strategies(
    message_ref: MessageRef, token: EditToken | None, client: discord.Client | None
) -> list[EditStrategy]:
    """Return the usable strategies for editing `message_ref`: by `token`, then by `client` in the channel."""
    channel_id, message_id, is_ephemeral = message_ref
    strategies = list[EditStrategy]()
    if token and time.monotonic() < token.expires_at:
        strategies.append(lambda payload: token.webhook.edit_message(message_id, **payload.to_edit_kwargs()))
    if client and channel_id and not is_ephemeral:
        message = client.get_partial_messageable(channel_id).get_partial_message(message_id)
        strategies.append(lambda payload: message.edit(**payload.to_edit_kwargs()))
    return strategies


async def edit_with_fallbacks(strategies: list[EditStrategy], payload: MessagePayload) -> bool:
    """Edit a message to `payload`, and return whether the edit succeeded.

    Try each of `strategies`, then retry with labels instead of custom emoji, then with the text fallback.
    """
    if not strategies:
        return False
    try:
        await deliver_payload(payload, strategies, _EDIT_RETRY_POLICY, EDIT_TIMEOUT)
    except DISCORD_ERRORS:
        return False
    return True
