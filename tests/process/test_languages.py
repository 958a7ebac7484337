"""Selection of a message's language from Discord's locales."""

import pytest

from locales import _, use_language

from .decks import DECK

pytestmark = pytest.mark.asyncio(loop_scope="module")


def translate_message(code, message):
    with use_language(code):
        return _(message)


@pytest.mark.parametrize(("locale", "code"), [("es-419", "es"), ("pt-BR", "pt_BR"), ("ko", "en")])
async def test_board_uses_the_discord_locale(live_discord, locale, code):
    board = (await live_discord.create_member(locale=locale).run_command("pyramid play", deck=DECK)).reply
    assert translate_message(code, "Practice") in board.text


async def test_board_uses_the_owner_language_and_replies_use_the_tapper_language(live_discord):
    ada, ben = live_discord.create_member(locale="fr"), live_discord.create_member("ben", locale="ru")
    board = (await ada.run_command("pyramid play", deck=DECK)).reply
    settings = (await ada.run_command("pyramid settings")).reply
    await ada.select_option(settings, "de")
    await ada.tap_button(board, "K♣")
    reply = (await ben.tap_button(board, "6♣")).reply
    assert translate_message("de", "Practice") in board.text
    assert reply.labels == [translate_message("ru", "Play my own game")]

    await ada.select_option(settings, "-")
    await ada.tap_button(board, "6♣")
    assert translate_message("fr", "Practice") in board.text


async def test_challenge_uses_the_guild_language_and_its_board_the_player_language(live_discord):
    live_discord.default_channel.guild.locale = "ja"
    ada = live_discord.create_member(locale="de")
    challenge_message = (await ada.run_command("pyramid challenge")).reply
    assert challenge_message.labels == [
        translate_message("ja", "Play"),
        translate_message("ja", "Close early"),
    ]
    assert (
        translate_message("de", "Challenge, one try")
        in (await ada.tap_button(challenge_message, translate_message("ja", "Play"))).reply.text
    )
