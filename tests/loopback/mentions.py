"""Resolution of the mentions in a message's text, subject to its `allowed_mentions`."""

import re

from .errors import require_condition

EVERYONE, UNKNOWN_USER = "@everyone", "@unknown-user"
# The strictest reading: for an interaction response, Discord's default is users alone.
_DEFAULT_ALLOWED_MENTIONS = {"parse": ["users", "roles", "everyone"]}
_MENTION_PATTERN = re.compile(r"<@([!&]?)(\d+)>|@everyone|@here")


def resolve_mentions(text, allowed_mentions, channel):
    """Return the user ids, role ids and `EVERYONE` that `text` mentions under `allowed_mentions`."""
    allowed_mentions = _DEFAULT_ALLOWED_MENTIONS if allowed_mentions is None else allowed_mentions
    parse = allowed_mentions.get("parse") or ()
    for mention_type in ("users", "roles"):
        require_condition(
            mention_type not in parse or not allowed_mentions.get(mention_type),
            f"{mention_type} can't be both parsed and listed",
        )
    mentioned_ids = set()
    for prefix, id_text in _MENTION_PATTERN.findall(text):
        if not id_text:
            if "everyone" in parse and channel.has_permission("mention_everyone"):
                mentioned_ids.add(EVERYONE)
            continue
        mention_type = "roles" if prefix == "&" else "users"
        is_allowed = mention_type in parse or id_text in map(str, allowed_mentions.get(mention_type) or ())
        if is_allowed and (mention_type == "users" or _can_mention_role(channel, int(id_text))):
            mentioned_ids.add(int(id_text))
    return mentioned_ids


def _can_mention_role(channel, role_id):
    role = channel.guild_id and channel.guild.roles.get(role_id)
    return role and (role.mentionable or channel.has_permission("mention_everyone"))


def render_mentions(text, resolved_ids):
    """Render `text` for a client with an empty user cache, which resolves only `resolved_ids`."""
    return re.sub(
        r"<@!?(\d+)>", lambda match: match[0] if int(match[1]) in resolved_ids else UNKNOWN_USER, text
    )
