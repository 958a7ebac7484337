"""Message delivery: deferral, edits, retries and fallbacks."""
