"""Tests that the loopback Discord enforces Discord's rules, which the other process tests rely on."""

import io
import time

import pytest
from discord import AllowedMentions, File, Forbidden, HTTPException, Object, Permissions
from discord.http import Route

from tests.loopback import child, latency, schema
from tests.loopback.channels import Channel
from tests.loopback.errors import ApiError, ProtocolViolationError
from tests.loopback.interactions import MESSAGE, TOKEN_TTL_SECONDS, Interaction
from tests.loopback.limits import COMPONENTS_V2
from tests.loopback.mentions import EVERYONE
from tests.loopback.messages import Message
from tests.loopback.rate_limits import RateLimiter, RateLimitError
from tests.loopback.server import LoopbackDiscord

IMAGE_UPLOAD = {0: ("board.png", b"image")}


def build_text_display(content):
    return {"type": 10, "content": content}


def build_row(*custom_ids, label="A♠"):
    return {
        "type": 1,
        "components": [
            {"type": 2, "style": 2, "label": label, "custom_id": custom_id} for custom_id in custom_ids
        ],
    }


def build_gallery(name="board.png", alt_text=""):
    return {"type": 12, "items": [{"media": {"url": f"attachment://{name}"}, "description": alt_text}]}


def build_body(*components, **fields):
    return {"flags": COMPONENTS_V2, "components": list(components), **fields}


@pytest.mark.parametrize(
    ("valid_body", "invalid_body"),
    [
        (
            build_body(*[build_text_display("a")] * 40),
            build_body(*[build_text_display("a")] * 39, build_row("a")),
        ),
        (
            build_body(build_text_display("a" * 4000)),
            build_body(build_text_display("a" * 4000), build_text_display("a")),
        ),
        (build_body(build_row("a" * 100)), build_body(build_row("a" * 101))),
        (build_body(build_row("a", "b")), build_body(build_row("a"), build_row("a"))),
        (build_body(build_row(*"abcde")), build_body(build_row(*"abcdef"))),
        (build_body(build_row("a", label="a" * 80)), build_body(build_row("a", label="a" * 81))),
        (build_body(build_gallery(alt_text="a" * 1024)), build_body(build_gallery(alt_text="a" * 1025))),
        (build_body(build_gallery()), build_body(build_gallery("other.png"))),
        (build_body(build_text_display("a")), build_body(build_text_display("a"), content="a")),
        ({"components": [build_row("a")]}, {"components": [build_text_display("a")]}),
    ],
)
def test_each_message_limit_is_enforced_at_its_boundary(valid_body, invalid_body):
    Message(Channel(1)).apply_update(valid_body, IMAGE_UPLOAD)
    with pytest.raises(ProtocolViolationError):
        Message(Channel(1)).apply_update(invalid_body, IMAGE_UPLOAD)


def test_an_edit_keeps_only_the_attachments_that_it_lists():
    message = Message(Channel(1))
    message.apply_update(build_body(build_gallery()), IMAGE_UPLOAD)
    message.apply_update(build_body(build_gallery(), attachments=[message.attachments[0].to_payload()]), {})
    assert message.image == b"image"
    for unlisted in ({}, {"attachments": []}):
        with pytest.raises(ProtocolViolationError):
            message.apply_update(build_body(build_gallery(), **unlisted), {})


def test_interaction_enforces_single_response_deadline_and_token_expiry(tmp_path):
    member, body = LoopbackDiscord(tmp_path).create_member(), {"content": "hello"}
    with pytest.raises(ApiError, match="Unknown interaction"):
        Interaction(member, {}, age=3).create_response(MESSAGE, body, {})
    interaction = Interaction(member, {})
    interaction.create_response(MESSAGE, body, {})
    with pytest.raises(ProtocolViolationError, match="already been acknowledged"):
        interaction.create_response(MESSAGE, body, {})
    interaction.create_follow_up(body, {})
    interaction.sent_at -= TOKEN_TTL_SECONDS
    with pytest.raises(ApiError, match="Invalid Webhook Token"):
        interaction.create_follow_up(body, {})


@pytest.fixture
async def channel(discord, client):
    await client.login(discord.token)
    return await client.fetch_channel(discord.default_channel.id)


async def test_message_pings_only_allowed_mentions(discord, channel):
    open_role, closed_role = (
        discord.default_channel.guild.create_role("r", mentionable=is_mentionable)
        for is_mentionable in (True, False)
    )

    async def send_message_and_get_pings(allowed_mentions):
        text = f"<@7> <@!8> <@&{open_role.id}> <@&{closed_role.id}> @here"
        return discord.default_channel.messages[
            (await channel.send(text, allowed_mentions=allowed_mentions)).id
        ].pings

    assert await send_message_and_get_pings(None) == {7, 8, open_role.id}
    assert await send_message_and_get_pings(AllowedMentions.none()) == set()
    assert await send_message_and_get_pings(AllowedMentions(users=[Object(8)], roles=False)) == {8}
    discord.default_channel.app_permissions |= Permissions(mention_everyone=True).value
    assert await send_message_and_get_pings(None) == {7, 8, open_role.id, closed_role.id, EVERYONE}


async def test_bot_assigns_only_unmanaged_roles_below_its_own(discord, client, channel):
    fake_guild, ada = discord.default_channel.guild, discord.create_member()
    low, high, managed = (
        fake_guild.create_role("low"),
        fake_guild.create_role("high", 11),
        fake_guild.create_role("managed", managed=True),
    )
    guild = await client.fetch_guild(fake_guild.id)
    member = await guild.fetch_member(ada.id)
    with pytest.raises(Forbidden):
        await member.add_roles(low)
    fake_guild.bot_role.permissions = Permissions(manage_roles=True).value
    for role in (high, managed):
        with pytest.raises(Forbidden):
            await member.add_roles(role)
    await member.add_roles(low)
    assert (await guild.fetch_member(ada.id)).get_role(low.id).name == "low"
    await member.remove_roles(low)
    assert ada.roles == set()


def test_interactions_are_exempt_from_the_global_limit(monkeypatch):
    monkeypatch.setattr("tests.loopback.rate_limits.GLOBAL_LIMIT", (50, 3600))
    limits = RateLimiter()
    for index in range(50):
        limits.consume_request("create_message", {"channel": index})
    limits.consume_request("create_response", {"token": "a"})
    limits.consume_request("create_follow_up", {"token": "a"})
    with pytest.raises(RateLimitError) as error:
        limits.consume_request("create_message", {"channel": 50})
    assert error.value.fields["global"]


async def test_discord_py_respects_the_channel_bucket_headers(discord, channel, monkeypatch):
    monkeypatch.setattr("tests.loopback.rate_limits.BUCKET_LIMITS", {"channel": (2, 0.5)})
    start_time = time.monotonic()
    for _ in range(3):
        await channel.send("hello")
    assert time.monotonic() - start_time >= 0.5
    assert not discord.rate_limits.hits


async def test_upload_has_both_request_and_upload_latency(discord, channel):
    discord.latency.enabled, start_time = True, time.monotonic()
    await channel.send(file=File(io.BytesIO(b"image"), "board.png"))
    assert time.monotonic() - start_time >= latency.REQUEST_LATENCY_RANGE[0] + latency.UPLOAD_LATENCY_RANGE[0]


@pytest.mark.skipif(not schema.OPENAPI_PATH.exists(), reason="no copy of Discord's schema")
async def test_request_that_fails_schema_validation_is_a_violation(discord, client, channel):
    with pytest.raises(HTTPException, match="schema"):
        await client.http.request(
            Route("POST", f"/channels/{channel.id}/messages"), json={"content": "a", "tts": 7}
        )
    assert "tts" in discord.violations.pop()


def test_a_bot_under_test_may_only_reach_this_host():
    child.check_host("127.0.0.1")
    with pytest.raises(PermissionError):
        child.check_host("discord.invalid")
