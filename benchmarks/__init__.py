"""Benchmarks. Each module is a command that prints measurements, and `harness/` holds their shared code."""
