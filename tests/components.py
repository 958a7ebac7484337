"""Conversion between `discord.ui` items and the JSON that Discord receives."""

from discord import MessageFlags
from discord.http import Route


def serialize_components(components):
    return [component.to_component_dict() for component in components]


async def post_serialized_components(client, channel_id, components):
    """Post the JSON `components` to `channel_id`, and return the message's id."""
    route = Route("POST", "/channels/{channel_id}/messages", channel_id=channel_id)
    body = {"components": components, "flags": MessageFlags(components_v2=True).value}
    return int((await client.http.request(route, json=body))["id"])
