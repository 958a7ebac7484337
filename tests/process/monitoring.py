"""Clients for the bot's `/health` and `/metrics` endpoints."""

import socket

import aiohttp
from prometheus_client.parser import text_string_to_metric_families


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


async def fetch_health(port):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}/health") as response:
        return response.status, await response.json()


async def fetch_metric(port, name, **labels):
    """Return the sum of the samples that match `name` and `labels`, or None if none does."""
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}/metrics") as response:
        families = text_string_to_metric_families(await response.text())
    samples = [sample for family in families for sample in family.samples if sample.name == name]
    values = [sample.value for sample in samples if labels.items() <= sample.labels.items()]
    return sum(values) if values else None
