"""Delivery of a message, with the retries and fallbacks that follow a failed send or edit."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ..client.errors import DISCORD_ERRORS
from ..ui.components import MessagePayload


class DeliveryFallback(Enum):
    """A recovery from a failed request."""

    NEXT_STRATEGY = auto()  # for example, the channel in place of an interaction token
    RETRY = auto()  # the same payload
    LABELS = auto()  # in place of custom emoji
    TEXT = auto()  # in place of an image


type DeliveryStrategy[Result] = Callable[[MessagePayload], Awaitable[Result]]
# For each permitted fallback, in order of preference: a predicate for the errors that trigger it.
type FallbackPolicy = Mapping[DeliveryFallback, Callable[[Exception], bool]]


class DeliveryResult[Result](NamedTuple):
    result: Result
    fallbacks: set[DeliveryFallback]  # those that were applied to the payload


async def deliver_payload[Result](
    payload: MessagePayload,
    strategies: Sequence[DeliveryStrategy[Result]],
    policy: FallbackPolicy,
    request_timeout: float | None = None,
) -> DeliveryResult[Result]:
    """Deliver `payload` by the first of the non-empty `strategies`, and retry failures as `policy` permits.

    If every strategy fails, a fallback may substitute another payload, and delivery restarts from the first
    strategy. Each fallback is used at most once. Each request times out after `request_timeout` seconds.
    Re-raise the last error, one of `DISCORD_ERRORS`, if no fallback remains.
    """
    strategy_index, applied = 0, set[DeliveryFallback]()
    while True:
        try:
            async with asyncio.timeout(request_timeout):
                return DeliveryResult(await strategies[strategy_index](payload), applied)
        except DISCORD_ERRORS as error:
            triggered = [fallback for fallback, is_triggered in policy.items() if is_triggered(error)]
            if DeliveryFallback.NEXT_STRATEGY in triggered and strategy_index + 1 < len(strategies):
                strategy_index += 1
                continue
            for fallback in triggered:
                if fallback not in applied and (replacement := _apply_fallback(fallback, payload)):
                    payload, strategy_index = replacement, 0
                    applied.add(fallback)
                    break
            else:
                raise


def _apply_fallback(fallback: DeliveryFallback, payload: MessagePayload) -> MessagePayload | None:
    """Return the payload that `fallback` substitutes for `payload`, or None if there is no substitute."""
    match fallback:
        case DeliveryFallback.RETRY:
            return payload
        case DeliveryFallback.LABELS if payload.has_custom_emoji:
            return payload.strip_custom_emoji()
        case DeliveryFallback.TEXT if payload.text_fallback:
            return payload.text_fallback()
    return None
