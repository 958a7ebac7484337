"""Tests that every non-board message fits a 360×640 viewport, and that select menus show saved values."""

from datetime import date
from unittest.mock import AsyncMock

import pytest
from playwright.async_api import expect

from bot.views.challenge_messages import build_completion_notice, build_invitation, build_public_result
from bot.views.guild_config import CONFIG_SECTIONS
from bot.views.help_topics import HELP_TOPICS
from bot.views.lobby import build_lobby_message
from bot.views.recap import build_recap_message
from bot.views.scoreboard import build_scoreboard_message
from docs.gallery.__main__ import build_example_stats
from domain.calendar import WEEK, get_week_start
from domain.contests import Challenge, Contest
from domain.duels import DuelOutcome
from domain.game_record import GameResult
from domain.guild_config import GuildFault
from domain.scoreboards import ScoreboardContent
from domain.standings import PAGE_SIZE, LeaderboardKind, LeaderboardRow, Standings, WeeklyChampion
from domain.stats import HeadToHeadStats
from engine.variants import VARIANTS
from locales import use_language
from locales.catalogues import get_language_codes
from services.game_start.challenges import ChallengeScoreboard
from services.guilds.recaps import CommonLosingMove, DailySummary, GuildRecap

from ..bot.greedy_play import lose_game, replay_and_review_game
from ..bot.guild_helpers import create_short_daily, win_daily
from ..engine.regression_games import FIFTH_MOVE_LOSS_GAME
from .demo import get_latest_message, open_mobile_page, wait_until_ready

pytestmark = pytest.mark.usefixtures("chromium")

MAX_HEIGHT = 530  # points, including the headers that Discord shows above a message
MAX_REVIEW_HEIGHT = 540
LONGEST_RECAP_NAME, MAX_RECAP_HEIGHT = "recap with a champion, a milestone and a ping", 660
PLAYER_NAMES = [
    *("Alexandra", "Benedikt", "Chidi", "Dmitri", "Esperanza", "François"),
    *("Gwen", "Haruka", "Isabela", "Jonas", "Katarzyna", "Lucas"),
]


def build_standings(value):
    """Build one full page of standings that all have `value`, plus the requester's row after it."""
    rows = [
        LeaderboardRow(rank, rank, name, value, 100 + rank, won=rank < 5, clean=rank < 3)
        for rank, name in enumerate(PLAYER_NAMES, 1)
    ]
    return Standings(rows[:PAGE_SIZE], rows[-1], len(rows), 4)


def stub_leaderboards(store, monkeypatch):
    async def get_standings(guild_id, board, *_):
        return build_standings({LeaderboardKind.POINTS: 1234, LeaderboardKind.WIN_RATE: 0.625}.get(board, 42))

    champions = [WeeklyChampion(date(2025, 12, 29), 1, name, 850) for name in PLAYER_NAMES]
    monkeypatch.setattr(store.leaderboards, "get_filtered_standings", get_standings)
    monkeypatch.setattr(
        store.leaderboards, "get_daily_standings", AsyncMock(return_value=build_standings(85))
    )
    monkeypatch.setattr(
        store.leaderboards, "get_streak_standings", AsyncMock(return_value=build_standings(30))
    )
    monkeypatch.setattr(
        store.leaderboards, "get_rating_standings", AsyncMock(return_value=build_standings(1412))
    )
    monkeypatch.setattr(
        store.leaderboards, "get_weekly_standings", AsyncMock(return_value=build_standings(310))
    )
    monkeypatch.setattr(store.champions, "get_champions_page", AsyncMock(return_value=champions))
    monkeypatch.setattr(store.stats, "get_player_stats", AsyncMock(return_value=build_example_stats()))


class ScreenCollector:
    """A collection of named messages, so that one browser session can measure many of them."""

    def __init__(self, viewer):
        self.viewer, self.screens = viewer, {}

    async def capture_command(self, command, *custom_id_fragments, **options):
        screen = await self.viewer.run_command(command, **options)
        for fragment in custom_id_fragments:
            custom_id = next(custom_id for custom_id in screen.enabled_custom_ids if fragment in custom_id)
            await self.viewer.click_component(screen, custom_id)
        self.screens[" ".join((command, *options.values(), *custom_id_fragments))] = screen
        return screen

    async def capture_help_pages(self, **topic):
        (name,), custom_id_fragments = topic.values(), []
        while True:
            screen = await self.capture_command("help", *custom_id_fragments, **topic)
            custom_id_fragments.append(f"help-page:{name}:{len(custom_id_fragments) + 1}")
            if custom_id_fragments[-1] not in screen.enabled_custom_ids:
                return

    async def measure_heights(self):
        """Measure the messages captured since the last call. The preview shows at most 50 messages."""
        harness, screens, self.screens = self.viewer.harness, self.screens, {}
        preview = harness.env.preview(harness.channel, viewers=[self.viewer.actor], layout="channel")
        async with preview, open_mobile_page(preview.url, 360, 640) as page:
            return {name: await measure_height(page, screen) for name, screen in screens.items()}


async def measure_height(page, screen):
    return round(
        (await page.locator(f'article[data-message-id="{screen.message.id}"]').bounding_box())["height"]
    )


async def capture_panels(collector):
    for board in LeaderboardKind:
        await collector.capture_command("leaderboard", board=board)
    await collector.capture_command("leaderboard", ":filters:", board="points")
    for command in ("settings", "stats", "data"):
        await collector.capture_command(command)
    await collector.capture_command("settings", "settings:1")
    await collector.capture_command("data", "delete")
    await collector.capture_command("pyramid-admin setup")
    for section in CONFIG_SECTIONS:
        await collector.capture_command("pyramid-admin setup", f"setup::{section}")


async def capture_bot_messages(collector, config, daily):
    """Build and post the bot's scheduled messages directly, because triggering them takes a day."""
    harness, viewer = collector.viewer.harness, collector.viewer
    standings = build_standings(85)._replace(requester_row=None)
    rows_with_losses = [row if row.won else row._replace(value=12) for row in standings.rows]
    sphinx_result = GameResult(won=True, clean=True, move_count=48, cleared_count=28)
    summary = DailySummary(
        Contest.create_daily(harness.env.now().date(), daily),
        sphinx_result,
        CommonLosingMove(daily.best.line[1], player_count=25),
    )
    recap = GuildRecap(standings, 12, [], [])
    monday_recap = recap._replace(
        milestones=[(PLAYER_NAMES[0], 7)],
        champions=[WeeklyChampion(summary.contest.day, 1, PLAYER_NAMES[0], 850)],
    )
    last_champions = [WeeklyChampion(get_week_start(summary.contest.day) - WEEK, 1, PLAYER_NAMES[0], 850)]
    contest = Contest.create_challenge(1, daily, harness.env.now())
    duel = Challenge(1, config.id, viewer.id, viewer.id, is_open_to_all=False, outcome=DuelOutcome.HOST)
    duel_scoreboard = ChallengeScoreboard(
        standings._replace(rows=standings.rows[:2]), head_to_head=HeadToHeadStats(12, 10, 1)
    )
    with use_language(config.language):
        payloads = {
            "lobby": build_lobby_message(config._replace(ping_role_id=1)),
            "recap": build_recap_message(config, summary, recap._replace(weekly_standings=standings)),
            LONGEST_RECAP_NAME: build_recap_message(config._replace(ping_role_id=1), summary, monday_recap),
            "scoreboard": build_scoreboard_message(
                ScoreboardContent(
                    summary.contest.day, standings, standings, last_champions, config.language, 0
                )
            ),
            "invitation": build_invitation(duel, contest),
            "open invitation": build_invitation(
                duel._replace(is_open_to_all=True), contest, finisher_count=12
            ),
            "notice": build_completion_notice(duel, duel_scoreboard, [viewer.id]),
            "duel": build_public_result(duel, contest, duel_scoreboard),
            "challenge": build_public_result(
                duel._replace(is_open_to_all=True),
                contest,
                ChallengeScoreboard(standings._replace(rows=rows_with_losses)),
            ),
        }
    for name, payload in payloads.items():
        await viewer.actor.send(harness.channel, "Chat")  # prevents grouping with the previous message
        await harness.bot.get_partial_messageable(harness.channel.id).send(**payload.to_send_kwargs())
        collector.screens[name] = harness.get_channel_messages(harness.channel)[-1]


@pytest.mark.parametrize("language", get_language_codes())
async def test_every_message_fits_the_viewport(harness, language, monkeypatch):
    viewer, daily = harness.add_player(PLAYER_NAMES[-1], manager=True), await create_short_daily(harness)
    await win_daily(viewer, daily)  # gives the guild a streak
    await harness.store.players.update_preferences(viewer.id, language=language)
    await harness.store.guilds.update_config(
        harness.guild.id,
        language=language,
        variant=daily.variant,
        grade=daily.grade,
        trouble=GuildFault.TWO_FACTOR_REQUIRED,
        trouble_day=harness.env.now().date(),
    )
    stub_leaderboards(harness.store, monkeypatch)
    harness.env.application.rate_limits.commands.burst_size = 1000  # the test exceeds the default limit

    collector = ScreenCollector(viewer)
    await capture_panels(collector)
    await capture_bot_messages(collector, await harness.store.guilds.get_config(harness.guild.id), daily)
    heights = await collector.measure_heights()
    for topic in HELP_TOPICS:
        await collector.capture_help_pages(topic=topic)
    heights |= await collector.measure_heights()
    for variant in VARIANTS:
        await collector.capture_help_pages(variant=variant)
    heights |= await collector.measure_heights()

    assert len(heights) > 80
    assert heights.pop(LONGEST_RECAP_NAME) <= MAX_RECAP_HEIGHT
    assert {name: height for name, height in heights.items() if height > MAX_HEIGHT} == {}


async def test_select_menu_shows_the_saved_value_after_rejected_and_accepted_choices(harness, ada):
    await ada.tap_buttons("Games", on=await ada.run_command("pyramid-admin setup"))
    preview = harness.env.preview(harness.channel, viewers=[ada.actor], layout="channel")
    async with preview, open_mobile_page(preview.url, 360) as page:
        menus = get_latest_message(page).get_by_role("combobox")
        for menu, choice, expected_values in [
            (0, "Standard", ["Standard", "Follows each player"]),
            (1, "Hard", ["Standard", "Follows each player"]),  # this variant has no hard deals
            (0, "Relaxed (Half-Open)", ["Relaxed (Half-Open)", "Follows each player"]),
        ]:
            await menus.nth(menu).click()
            await page.get_by_role("option", name=choice, exact=True).click()
            await wait_until_ready(page)
            await expect(get_latest_message(page)).to_contain_text(f"Saved: {' · '.join(expected_values)}")
            await expect(menus).to_contain_text([*expected_values, "The server's language"])


@pytest.mark.parametrize("loss", ["mistake", "bad luck"])
async def test_review_pages_fit_the_viewport_in_every_language(harness, ada, loss):
    await (lose_game(ada) if loss == "mistake" else replay_and_review_game(ada, FIFTH_MOVE_LOSS_GAME))
    game_id, collector = ada.board.game_id, ScreenCollector(ada)
    harness.env.application.rate_limits.commands.burst_size = 1000  # the test exceeds the default limit
    for language in get_language_codes():
        await harness.store.players.update_preferences(ada.id, language=language)
        for page in ("story", "whole game"):
            await harness.env.advance_time(10)
            collector.screens[f"{language} {page}"] = review = await ada.tap_buttons("Review")
            if page == "whole game":
                await ada.click_component(review, f"review-page:{game_id}:0")
    heights = await collector.measure_heights()
    assert {name: height for name, height in heights.items() if height > MAX_REVIEW_HEIGHT} == {}
