"""The gateway and HTTP client: clock, rate limits, and the application's commands and emoji."""
