"""Tests that the whole board fits a viewport of 360 points, in every language."""

import json
from contextlib import asynccontextmanager
from itertools import batched, chain

import pytest

from bot.board.message import build_board
from bot.views.lobby import build_lobby_message
from domain.guild_config import GuildConfig
from engine.variants import DAILY_VARIANT, DEFAULT_VARIANT, VARIANTS
from locales import _, use_language
from locales.catalogues import get_language_codes
from runtime.demo import upload_emoji

from ..bot.boards import (
    CLOSING_TIME,
    NOW,
    build_cached_game,
    build_playouts,
    iter_ending_cases,
    iter_puzzle_cases,
    iter_scoring_cases,
    iter_status_cases,
)
from ..bot.guild_helpers import create_short_daily, win_daily
from ..components import post_serialized_components, serialize_components
from .demo import open_mobile_page

pytestmark = pytest.mark.usefixtures("chromium")
VIEWPORT_WIDTH = 360
COMMAND_HEADER_HEIGHT = 26  # the header that Discord shows above a command's response
MAX_LINE_HEIGHT, MAX_ROW_HEIGHT = 26, 36  # slightly above the rendered heights
LINES_PER_MESSAGE, ROWS_PER_MESSAGE = 38, 6


@pytest.fixture
async def emoji_assets(harness):
    return await upload_emoji(harness.env.application.emoji_registry)


@asynccontextmanager
async def open_channel_page(player, emoji_assets):
    harness = player.harness
    preview = harness.env.preview(
        harness.channel, viewers=[player.actor], layout="channel", assets=emoji_assets
    )
    async with preview, open_mobile_page(preview.url, VIEWPORT_WIDTH, 640) as page:
        await page.wait_for_function("() => [...document.images].every(image => image.complete)")
        yield page


def locate_message(page, board):
    return page.locator(f'article[data-message-id="{board.message.id}"]')


async def send_chat_message(player):
    """Send a message as `player`, so that the bot's next message isn't grouped with its previous one."""
    await player.actor.send(player.harness.channel, "Hello")


@pytest.mark.parametrize("language", get_language_codes())
async def test_first_game_and_daily_boards_fit_the_viewport(harness, ada, emoji_assets, language):
    await harness.store.players.update_preferences(ada.id, language=language)
    await ada.start_ranked_game()
    first = ada.board
    await send_chat_message(ada)
    await harness.create_daily(seed=1, grade="expert")
    command_board, ben = await ada.run_command("daily"), harness.add_player("Ben")
    await harness.store.players.update_preferences(ben.id, language=language)
    await harness.bot.get_partial_messageable(harness.channel.id).send(
        **build_lobby_message(GuildConfig(harness.guild.id)).to_send_kwargs()
    )
    lobby = harness.get_channel_messages(harness.channel)[-1]
    await send_chat_message(ada)
    button_board = await ben.tap_buttons("Daily", on=lobby)
    async with open_channel_page(ada, emoji_assets) as page:
        assert 400 < (await locate_message(page, first).bounding_box())["height"] <= 480
        assert (
            400
            < (await locate_message(page, command_board).bounding_box())["height"]
            <= 440 + COMMAND_HEADER_HEIGHT
        )
    async with open_channel_page(ben, emoji_assets) as page:
        assert 400 < (await locate_message(page, button_board).bounding_box())["height"] <= 440


@pytest.mark.parametrize("language", get_language_codes())
async def test_finished_daily_with_score_and_rank_fits_the_viewport(harness, ada, emoji_assets, language):
    deal = await create_short_daily(harness)
    await harness.store.players.update_preferences(ada.id, language=language)
    await win_daily(ada, deal)
    with use_language(language):
        rank_text = _("This week: **#{rank}** of {players}", rank=1, players=1)
    assert " ".join(rank_text.replace("**", "").split()) in ada.board.plain_text
    async with open_channel_page(ada, emoji_assets) as page:
        assert (
            400
            < (await locate_message(page, ada.board).bounding_box())["height"]
            <= 470 + COMMAND_HEADER_HEIGHT
        )


async def test_image_and_buttons_fit_the_viewport_in_every_variant(harness, emoji_assets):
    boards = []
    for variant in VARIANTS:
        player = harness.add_player(variant)
        await player.start_ranked_game(variant)
        boards.append(player.board)
    async with open_channel_page(player, emoji_assets) as page:
        for board in boards:
            message = locate_message(page, board)
            await message.scroll_into_view_if_needed()
            image = await message.get_by_alt_text("Playable:").bounding_box()
            controls = await message.locator(".component-row").last.bounding_box()
            assert image["height"] > 200
            assert controls["y"] + controls["height"] - image["y"] <= 520


def iter_board_cases(player_id, emoji):
    """Yield each board with the maximum line count of a sentence, which is higher without card buttons."""
    for variant in (DEFAULT_VARIANT, DAILY_VARIANT):
        games = [game for game in chain(*build_playouts(variant)) if not game.table.is_won]
        cached_games = [
            cached_game
            for game in games
            for cached_game in iter_status_cases(build_cached_game(game, player_id))
        ]
        for cached_game in (*cached_games, *iter_scoring_cases(build_cached_game(games[0], player_id))):
            game = cached_game.record.game
            max_lines = 3 if game.is_known_lost else 2 if game.rewound else 1
            yield (
                build_board(cached_game, NOW, emoji, ephemeral=cached_game.record.mode.is_single_attempt),
                max_lines,
            )
    for cached_game in iter_puzzle_cases(player_id):
        yield build_board(cached_game, NOW, emoji, ephemeral=True), 6 if cached_game.record.result else 2
    for cached_game in iter_ending_cases(player_id):
        yield build_board(cached_game, NOW, emoji, ephemeral=cached_game.record.mode.is_single_attempt), 1
        yield build_board(cached_game, CLOSING_TIME, emoji, ephemeral=False), 1


def select_widest_lines(lines):
    """Return the widest of each group of `lines` that differ only in their cards and numbers."""
    lines_by_template = {}
    for line in sorted(lines, key=lambda line: (len(line), line.count("♥") + line.count("♦"))):
        words = [word for word in line.split() if not set(word) & set("0123456789♣♦♥♠") and len(word) > 1]
        lines_by_template[
            *words, "".join(character for character in line if character > "\u3000" and character != "\ufe0e")
        ] = line
    return list(lines_by_template.values())


@pytest.mark.parametrize("language", get_language_codes())
async def test_no_text_exceeds_its_line_limit_and_no_button_row_wraps(harness, ada, emoji_assets, language):
    """Check that a board's height is constant during play. A failure lists the texts that are too long."""
    line_limits, rows = {}, {}
    with use_language(language):
        for board, max_lines in iter_board_cases(ada.id, harness.env.application.emoji_registry.ids_by_name):
            for component in serialize_components(board.components):
                for line in component.get("content", "").splitlines():
                    line_limits[line] = (
                        2 if "🆕" in line else min(line_limits.get(line, max_lines), max_lines)
                    )
                if labels := [
                    button["label"] for button in component.get("components", ()) if "emoji" not in button
                ]:
                    rows[*labels, len(component["components"])] = component
    texts = [{"type": 10, "content": line} for line in select_widest_lines(line_limits)]
    rows = json.loads(json.dumps(list(rows.values())))
    for index, button in enumerate(button for row in rows for button in row["components"]):
        button["custom_id"] = str(index)
    for components, batch_size in ((texts, LINES_PER_MESSAGE), (rows, ROWS_PER_MESSAGE)):
        for batch in batched(components, batch_size, strict=False):
            await post_serialized_components(harness.bot, harness.channel.id, list(batch))
    async with open_channel_page(ada, emoji_assets) as page:
        measure_script = "parts => parts.map(part => [part.innerText, part.getBoundingClientRect().height])"
        wrapped = []
        max_heights = {
            ".text-display": [MAX_LINE_HEIGHT * line_limits[text["content"]] for text in texts],
            ".component-row": [MAX_ROW_HEIGHT] * len(rows),
        }
        for selector, heights in max_heights.items():
            measurements = await page.locator(f"article {selector}").evaluate_all(measure_script)
            wrapped += [
                text for (text, height), limit in zip(measurements, heights, strict=True) if height > limit
            ]
    assert not wrapped, wrapped
