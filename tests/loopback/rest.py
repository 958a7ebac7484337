"""The HTTP routes that the bot uses. Any other route counts as a violation."""

import json
import re

from aiohttp import web

from . import schema
from .channels import THREAD
from .errors import ApiError, ProtocolViolationError
from .ids import APPLICATION_ID, BOT_USER
from .interactions import DEFERRED_MESSAGE
from .limits import iter_components
from .messages import Message

API_PREFIX = "/api/v10"
_FILE_PART_PATTERN = re.compile(rb'name="files\[(\d+)\]"; filename="([^"]+)"')
_ROUTES = []


def register_route(method, path):
    def register_handler(handler):
        _ROUTES.append((method, path, handler))
        return handler

    return register_handler


@register_route("GET", "/users/@me")
def fetch_current_user(discord, request, body, uploads):
    return BOT_USER


@register_route("GET", "/oauth2/applications/@me")
def fetch_application(discord, request, body, uploads):
    return discord.application.to_payload()


@register_route("GET", "/gateway/bot")
def fetch_gateway(discord, request, body, uploads):
    return discord.gateway.to_payload()


@register_route("GET", f"/applications/{APPLICATION_ID}/commands")
def list_commands(discord, request, body, uploads):
    return discord.application.list_commands(request.query.get("with_localizations") in ("true", "True", "1"))


@register_route("PUT", f"/applications/{APPLICATION_ID}/commands")
def sync_commands(discord, request, body, uploads):
    discord.application.overwrite_commands(body)
    return discord.commands


@register_route("GET", f"/applications/{APPLICATION_ID}/emojis")
def list_emoji(discord, request, body, uploads):
    return {"items": list(map(discord.emoji.build_payload, discord.emoji.images))}


@register_route("POST", f"/applications/{APPLICATION_ID}/emojis")
def create_emoji(discord, request, body, uploads):
    return discord.emoji.create_emoji(body["name"], body["image"])


@register_route("DELETE", f"/applications/{APPLICATION_ID}/emojis/{{emoji}}")
def delete_emoji(discord, request, body, uploads):
    discord.emoji.delete_emoji(int(request.match_info["emoji"]))


@register_route("POST", "/interactions/{id}/{token}/callback")
def create_response(discord, request, body, uploads):
    interaction = _get_interaction(discord, request)
    interaction.create_response(body["type"], body.get("data") or {}, uploads)
    message = interaction.original
    return {
        "interaction": {
            "id": str(interaction.id),
            "response_message_id": str(message.id),
            "response_message_loading": body["type"] == DEFERRED_MESSAGE,
            "response_message_ephemeral": message.is_ephemeral,
        },
        "resource": {"type": body["type"], "message": message.to_payload()},
    }


@register_route("POST", f"/webhooks/{APPLICATION_ID}/{{token}}")
def create_follow_up(discord, request, body, uploads):
    return _get_interaction(discord, request).create_follow_up(body, uploads).to_payload()


_WEBHOOK_MESSAGE_PATH = f"/webhooks/{APPLICATION_ID}/{{token}}/messages/{{message}}"


@register_route("PATCH", _WEBHOOK_MESSAGE_PATH)
def edit_reply(discord, request, body, uploads):
    return (
        _get_interaction(discord, request)
        .edit_message(request.match_info["message"], body, uploads)
        .to_payload()
    )


@register_route("DELETE", _WEBHOOK_MESSAGE_PATH)
def delete_reply(discord, request, body, uploads):
    _get_interaction(discord, request).fetch_message(request.match_info["message"]).delete_from_channel()


@register_route("POST", "/channels/{channel}/messages")
def create_message(discord, request, body, uploads):
    channel = _get_channel(discord, request)
    _require_permission(
        channel, "send_messages_in_threads" if channel.kind == THREAD else "send_messages", uploads
    )
    if body.get("enforce_nonce"):
        for message in channel.messages.values():
            if message.nonce == body["nonce"]:
                return message.to_payload()
    message = Message(channel)
    message.post_to_channel(body, uploads)
    message.nonce = body.get("nonce")
    return message.to_payload()


@register_route("GET", "/channels/{channel}/messages")
def list_messages(discord, request, body, uploads):
    channel, query = _get_channel(discord, request), request.query
    after, before = int(query.get("after", 0)), int(query.get("before", 1 << 64))
    messages = [message for message in channel.messages.values() if after < message.id < before]
    messages = [
        message
        for message in messages
        if not message.is_ephemeral and channel.has_permission("read_message_history")
    ]
    limit = int(query.get("limit", 50))
    return [message.to_payload() for message in reversed(messages[:limit] if after else messages[-limit:])]


@register_route("GET", "/channels/{channel}")
def fetch_channel(discord, request, body, uploads):
    return _get_channel(discord, request).to_payload()


@register_route("PATCH", "/channels/{channel}/messages/{message}")
def edit_message(discord, request, body, uploads):
    _require_permission(channel := _get_channel(discord, request), "view_channel", uploads)
    message = channel.messages.get(int(request.match_info["message"]))
    if message is None or message.is_ephemeral:
        raise ApiError(404, 10008, "Unknown Message")
    message.apply_update(body, uploads)
    return message.to_payload()


@register_route("GET", "/guilds/{guild}")
def fetch_guild(discord, request, body, uploads):
    return _get_guild(discord, request).to_payload()


@register_route("GET", "/guilds/{guild}/channels")
def fetch_channels(discord, request, body, uploads):
    guild = _get_guild(discord, request)
    return [
        channel.to_payload()
        for channel in discord.channels.values()
        if channel.guild is guild and channel.kind != THREAD
    ]


@register_route("GET", "/guilds/{guild}/roles")
def fetch_roles(discord, request, body, uploads):
    return _get_guild(discord, request).to_payload()["roles"]


@register_route("POST", "/guilds/{guild}/roles")
def create_role(discord, request, body, uploads):
    attributes = {"permissions": int(body["permissions"]), "mentionable": body["mentionable"]}
    if len((guild := _get_guild(discord, request)).roles) >= 250:
        raise ApiError(400, 30005, "Maximum number of guild roles reached (250)")
    return guild.create_role(body["name"], **attributes).to_payload()


@register_route("DELETE", "/guilds/{guild}/roles/{role}")
def delete_role(discord, request, body, uploads):
    guild = _get_guild(discord, request)
    del guild.roles[guild.get_assignable_role(int(request.match_info["role"])).id]


@register_route("GET", "/guilds/{guild}/members/{user}")
def fetch_member(discord, request, body, uploads):
    return _get_guild(discord, request).build_member_payload(int(request.match_info["user"]))


_MEMBER_ROLE_PATH = "/guilds/{guild}/members/{user}/roles/{role}"


@register_route("PUT", _MEMBER_ROLE_PATH)
def add_member_role(discord, request, body, uploads):
    member_roles, role = _get_member_roles_and_role(discord, request)
    member_roles.add(role)


@register_route("DELETE", _MEMBER_ROLE_PATH)
def remove_member_role(discord, request, body, uploads):
    member_roles, role = _get_member_roles_and_role(discord, request)
    member_roles.discard(role)


def reject_unknown_route(discord, request, body, uploads):
    raise ProtocolViolationError("no such route", 404, 0)


def _get_interaction(discord, request):
    if interaction := discord.interactions.get(request.match_info["token"]):
        return interaction
    raise ApiError(401, 50027, "Invalid Webhook Token")


def _get_channel(discord, request):
    channel = discord.channels.get(int(request.match_info["channel"]))
    if channel is None:
        raise ApiError(404, 10003, "Unknown Channel")
    if channel.user_install or not channel.has_permission("view_channel"):
        raise ApiError(403, 50001, "Missing Access")
    return channel


def _require_permission(channel, permission, uploads):
    """Raise `ApiError` unless the bot has `permission` in `channel`, and Attach Files for `uploads`.

    Interaction responses don't need Attach Files, so only channel requests call this.
    """
    if not channel.has_permission(permission) or (uploads and not channel.has_permission("attach_files")):
        raise ApiError(403, 50013, "Missing Permissions")


def _get_guild(discord, request):
    guild = discord.guilds.get(int(request.match_info["guild"]))
    if guild is None or not guild.has_bot:
        raise ApiError(404, 10004, "Unknown Guild")
    return guild


def _get_member_roles_and_role(discord, request):
    guild, path_parameters = _get_guild(discord, request), request.match_info
    return guild.get_member_roles(int(path_parameters["user"])), guild.get_assignable_role(
        int(path_parameters["role"])
    )


def build_routes(discord):
    known_routes = [
        web.route(method, API_PREFIX + path, _wrap_handler(discord, handler, path))
        for method, path, handler in _ROUTES
    ]
    return [
        *known_routes,
        web.route("*", API_PREFIX + "/{path:.*}", _wrap_handler(discord, reject_unknown_route, None)),
    ]


def _wrap_handler(discord, handler, path):
    name = handler.__name__

    async def handle_request(request):
        discord.request_counts[name] += 1
        headers = {}
        try:
            body, uploads = _parse_body(request, await request.read())
            await discord.faults.apply_next_fault(name)
            await discord.latency.delay_request(uploads)
            is_authorized = request.headers.get("Authorization") == f"Bot {discord.token}"
            if not is_authorized and "token" not in request.match_info:
                raise ApiError(401, 0, "401: Unauthorized")
            headers = discord.rate_limits.consume_request(name, request.match_info)
            if discord.checks_schema and path:
                schema.check_request(request.method, path, request.query, body)
            if isinstance(body, dict):
                discord.emoji.validate_components(
                    iter_components((body.get("data") or body).get("components") or ())
                )
            payload = handler(discord, request, body, uploads)
            await discord.faults.apply_next_fault(f"{name} answer")
        except ConnectionError:  # the bot exited during the request
            return web.Response(status=400)
        except ApiError as error:
            if isinstance(error, ProtocolViolationError):
                discord.violations.append(f"{request.method} {request.path}: {error}")
            error_body = {"code": error.code, "message": str(error), **error.fields}
            return _build_json_response(error_body, headers | error.headers, error.status)
        return (
            web.Response(status=204, headers=headers)
            if payload is None
            else _build_json_response(payload, headers)
        )

    return handle_request


def _build_json_response(payload, headers, status=200):
    # discord.py requires exactly this content type, and treats a 429 without Via as a Cloudflare ban.
    headers = headers | {"Content-Type": "application/json", "Via": "1.1 loopback"}
    return web.Response(body=json.dumps(payload).encode(), status=status, headers=headers)


def _parse_body(request, raw_body):
    """Return the JSON body of `raw_body` and its files by index.

    aiohttp's streaming reader would use more CPU time than the bot does.
    """
    if request.content_type != "multipart/form-data":
        return json.loads(raw_body or b"{}"), {}
    body, uploads = {}, {}
    for part in raw_body.split(raw_body[: raw_body.index(b"\r\n")])[1:-1]:
        headers, _, data = part[:-2].partition(b"\r\n\r\n")
        if file := _FILE_PART_PATTERN.search(headers):
            uploads[int(file[1])] = (file[2].decode(), data)
        else:
            body = json.loads(data)
    return body, uploads
