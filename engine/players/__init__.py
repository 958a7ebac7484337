"""Simulated players and their win rates. No strategy reads an unseen card."""
