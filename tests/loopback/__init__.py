"""A fake Discord API and gateway on 127.0.0.1, for end-to-end tests of the bot's process."""
