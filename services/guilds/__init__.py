"""Guild-wide use cases: config, recaps, champions, roles and data retention."""
