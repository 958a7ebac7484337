"""Prometheus metrics."""

from prometheus_client import Counter, Gauge, Histogram

_LATENCY_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 10)

INTERACTION_COUNTER = Counter("pyramid_interactions", "Commands and taps handled", ("action", "outcome"))
INTERACTION_LATENCY_HISTOGRAM = Histogram(
    "pyramid_interaction_seconds",
    "Latency from an interaction to its response",
    ("action",),
    buckets=_LATENCY_BUCKETS,
)
EVENT_LOOP_LAG_HISTOGRAM = Histogram(
    "pyramid_event_loop_lag_seconds", "Event loop scheduling delay", buckets=_LATENCY_BUCKETS
)
SOLVER_QUEUE_DEPTH_GAUGE = Gauge("pyramid_solver_queue", "Searches running or waiting for a worker")


def record_interaction(action: str, outcome: str, latency_seconds: float) -> None:
    """Count one interaction under the metric label `action`, and record its latency.

    `outcome` is `ok`, `refused`, `shed` or `error`.
    """
    INTERACTION_COUNTER.labels(action, outcome).inc()
    INTERACTION_LATENCY_HISTOGRAM.labels(action).observe(latency_seconds)
