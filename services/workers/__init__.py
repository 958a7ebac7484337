"""The process pool for CPU-bound jobs."""
