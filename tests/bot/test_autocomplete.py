"""Autocomplete goes through the router, so it is shed under load and counted in the metrics."""

import pytest
from prometheus_client import REGISTRY


def get_interaction_count(outcome):
    labels = {"action": "/pyramid daily autocomplete", "outcome": outcome}
    return REGISTRY.get_sample_value("pyramid_interactions_total", labels) or 0


@pytest.mark.parametrize(("max_queue_seconds", "outcome", "choice_count"), [(60, "ok", 25), (-1, "shed", 0)])
async def test_autocomplete_is_routed(harness, monkeypatch, max_queue_seconds, outcome, choice_count):
    monkeypatch.setattr("bot.load_shedding.MAX_QUEUE_WAIT_SECONDS", max_queue_seconds)
    previous_count = get_interaction_count(outcome)
    choices = await harness.add_player("Ada").actor.autocomplete(harness.channel, "pyramid daily", "day", "")
    assert len(choices) == choice_count
    assert get_interaction_count(outcome) == previous_count + 1
