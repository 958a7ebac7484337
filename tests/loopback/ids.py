"""Snowflake generation, and the application's token, id and user."""

import time
from itertools import count

TOKEN = "bG9vcGJhY2s.secret.token-of-the-bot"
APPLICATION_ID = 900_000_000_000_000_001

_DISCORD_EPOCH_MS = 1_420_070_400_000
_sequence_numbers = count()


def generate_snowflake(age=0.0, now=None):
    """Return a new id dated `age` seconds before the timestamp `now` (default: the current time)."""
    milliseconds = int(((now or time.time()) - age) * 1000)
    return (milliseconds - _DISCORD_EPOCH_MS) << 22 | next(_sequence_numbers) % (1 << 22)


def build_user_payload(user_id, name, **extra_fields):
    return {"id": str(user_id), "username": name, "discriminator": "0", "avatar": None, **extra_fields}


BOT_USER = build_user_payload(APPLICATION_ID, "Pyramid", bot=True)
APPLICATION_PAYLOAD = {
    "id": str(APPLICATION_ID),
    "name": "Pyramid",
    "description": "",
    "icon": None,
    "bot_public": True,
    "bot_require_code_grant": False,
    "owner": build_user_payload(APPLICATION_ID + 1, "owner"),
    "verify_key": "",
    "flags": 0,
}
