import pytest

from bot.responses.responder import InteractionResponder
from services import rate_limits
from services.errors import UserError


def test_rate_limiter_allows_a_burst_then_a_steady_rate(monkeypatch):
    now = 1000.0
    monkeypatch.setattr(rate_limits, "perf_counter", lambda: now)
    limiter = rate_limits.RateLimiter("hints", burst=3, per_minute=6)
    for _ in range(3):
        limiter.acquire_token(1)
    for _ in range(5):  # A rejected request consumes no token.
        with pytest.raises(UserError, match="Try again in 10 seconds"):
            limiter.acquire_token(1)
    limiter.acquire_token(2)
    now += 10
    limiter.acquire_token(1)
    with pytest.raises(UserError):
        limiter.acquire_token(1)


@pytest.mark.parametrize("ephemeral", [True, False])
async def test_response_has_the_requested_visibility_after_a_mismatched_deferral(
    harness, ada, monkeypatch, ephemeral
):
    send_message = InteractionResponder.send_message

    async def send_response_after_mismatched_deferral(responder, payload, *, ephemeral):
        responder.defer_ephemeral = not ephemeral
        responder.show_loading_state()
        return await send_message(responder, payload, ephemeral=ephemeral)

    monkeypatch.setattr(InteractionResponder, "send_message", send_response_after_mismatched_deferral)
    await ada.start_ranked_game(private=ephemeral)
    await ada.tap_buttons("Draw")
    assert (ada.board.is_ephemeral, ada.board.move_count) == (ephemeral, 1)
    assert len(harness.channel.history(viewer=ada.actor)) == 1
