"""Simulated API latency. The ranges are assumptions, not measurements."""

import asyncio
import random

REQUEST_LATENCY_RANGE, UPLOAD_LATENCY_RANGE = (0.15, 0.8), (0.1, 0.4)  # seconds; an upload takes both


class LatencySimulator:
    def __init__(self):
        self.enabled = False
        self.random = random.Random(0)

    async def delay_request(self, uploads):
        """Sleep before a request takes effect, longer with `uploads`, so that requests can be reordered."""
        if self.enabled:
            request_seconds = self.random.uniform(*REQUEST_LATENCY_RANGE)
            upload_seconds = self.random.uniform(*UPLOAD_LATENCY_RANGE)
            await asyncio.sleep(request_seconds + upload_seconds if uploads else request_seconds)
