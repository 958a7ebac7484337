import json
import re

import pytest

from bot.ui.formatting import escape_display_name
from bot.views.help_topics import HELP_TOPICS
from engine.decks.text import format_deck
from engine.variants import VARIANTS
from renderer.options import THEMES

from ..support import hash_pixels, open_image, parametrize_databases
from .guild_helpers import create_short_daily, find_tables_containing, lose_daily, win_daily
from .harness import GuildHarness

TEXT_DISPLAY_TYPE, MEDIA_GALLERY_TYPE = 10, 12


async def add_winning_player(harness, name, undone_move_count=0, **options):
    player = harness.add_player(name, **options)
    deal = await player.start_ranked_game()
    await player.add_undone_moves(undone_move_count)
    await player.play_solution(deal)
    return player


async def select_filter(player, leaderboard, placeholder, value):
    await player.tap_buttons("Filters", on=leaderboard)
    await player.select_option(leaderboard, placeholder, value)


async def test_empty_leaderboard_shows_a_notice(ada):
    for kind in ("race", "points", "daily", "wins", "win-rate", "streak", "fewest-moves", "champions"):
        assert "Nobody is on this board yet" in (await ada.run_command("leaderboard", board=kind)).text


async def test_leaderboard_controls_edit_the_message_and_always_show_the_requester(harness, monkeypatch):
    for module in ("data.repositories.leaderboards", "bot.handlers.leaderboard"):
        monkeypatch.setattr(f"{module}.PAGE_SIZE", 2)
    ada, _, _, di = [
        await add_winning_player(harness, name, undone_move_count)
        for undone_move_count, name in enumerate(["Ada", "Ben", "Cy", "Di"])
    ]

    def get_ranks_and_names():
        return [row.split()[:2] for row in leaderboard.ranking]

    leaderboard = await di.run_command("leaderboard", board="fewest-moves")
    assert "Fewest moves Season 1 · This month · Relaxed (Half-Open)" in leaderboard.plain_text
    assert get_ranks_and_names() == [["1", "Ada"], ["2", "Ben"], ["4", "Di"]]
    await di.tap_buttons("Next", on=leaderboard)
    assert get_ranks_and_names() == [["3", "Cy"], ["4", "Di"]]
    assert not leaderboard.is_enabled("Next")
    await di.select_option(leaderboard, "Board", "wins")
    assert get_ranks_and_names() == [["1", "Ada"], ["1", "Ben"], ["1", "Di"]]
    await di.tap_buttons("Next", "Filters", "Back", on=leaderboard)
    assert get_ranks_and_names() == [["1", "Cy"], ["1", "Di"]]
    await select_filter(di, leaderboard, "Period", "today")
    await select_filter(di, leaderboard, "Variant", "standard")
    assert "Today · Standard · Asked for by Di\nNobody" in leaderboard.text

    ephemeral_copy = await ada.tap_buttons("Filters", on=leaderboard)
    assert ephemeral_copy.is_ephemeral
    await ada.select_option(ephemeral_copy, "Variant", "all")
    assert "__Ada__ · **1** of 1" in ephemeral_copy.text
    assert "Today · Standard" in leaderboard.text


async def test_default_leaderboard_is_the_weekly_standings(harness, ben):
    ada = await add_winning_player(harness, "Ada")
    await win_daily(ben, await create_short_daily(harness))
    weekly = await ada.run_command("leaderboard")
    assert weekly.ranking == ["1 Ben 85 points"]
    assert "takes the title" in weekly.text and "Ada can join by winning" in weekly.text
    assert (await ada.run_command("leaderboard", board="daily", period="week")).text == weekly.text
    await ada.click_legacy_button(f"board:{ada.id}:next:daily:week:all:0", on=weekly)
    assert weekly.ranking == ["1 Ben 85 points"]
    assert len((await ada.run_command("leaderboard", period="today")).ranking) == 2


@pytest.mark.parametrize("options", [{"board": "fewest-moves"}, {"board": "daily", "period": "week"}])
async def test_only_explicit_filters_carry_over_between_leaderboards(harness, options):
    ada = await add_winning_player(harness, "Ada")
    await win_daily(ada, await create_short_daily(harness))
    leaderboard = await ada.run_command("leaderboard", **options)
    await ada.select_option(leaderboard, "Board", "points")
    assert leaderboard.ranking == ["1 Ada 115 points"] and "This month · Asked" in leaderboard.text


async def test_former_member_name_is_kept_and_mentions_nobody(harness, ben):
    ada = await add_winning_player(harness, "@everyone **Ada**")
    assert ada.board.stored_message.ping_user_ids == []
    harness.guild.remove_member(ada.actor)
    leaderboard = await ben.run_command("leaderboard", board="points")
    assert "@\u200beveryone \\*\\*Ada\\*\\*" in leaderboard.raw_text
    assert not leaderboard.stored_message.mention_everyone


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("山田太郎 🎉", "山田太郎 🎉"),
        ("محمد", "محمد"),
        ("\u202eAda\u2069\n", "Ada"),
        ("<@1> [a](b)", "\\<@\u200b1\\> \\[a\\]\\(b\\)"),
        ("discord.gg/x", "discord.\u200bgg/\u200bx"),
        ("W" * 80, "W" * 31 + "…"),
    ],
)
def test_display_name_is_escaped(name, expected):
    assert escape_display_name(name) == f"\u2068{expected}\u2069"


async def test_games_are_isolated_between_guilds(harness):
    ada = await add_winning_player(harness, "Ada")
    other_guild = GuildHarness(harness.env, "Other")
    ada_in_other_guild, ben = other_guild.add_player(ada), other_guild.add_player("Ben")
    assert await ben.fetch_ranking("wins") == []
    empty_stats = (await ben.run_command("stats")).alt_text
    assert (await ben.run_command("stats", player=ada_in_other_guild.actor)).alt_text == empty_stats
    global_stats = await harness.create_dm_player(ada).run_command("stats")
    assert global_stats.alt_text == (await ada.run_command("stats")).alt_text != empty_stats


async def test_stats_are_an_image_with_the_name_as_text(harness):
    ada = await add_winning_player(harness, "山田太郎")
    stats = await harness.add_player("Ben").run_command("stats", player=ada.actor)
    assert "## 山田太郎" in stats.text
    assert "Games: 1. Wins: 1" in stats.alt_text
    assert open_image(stats.read_attachment()).width >= 900


@pytest.mark.slow
async def test_stats_fall_back_to_text_if_the_font_lacks_the_language(harness):
    ada = await add_winning_player(harness, "Ada")
    await harness.store.players.update_preferences(ada.id, language="ja")
    stats = await ada.run_command("stats")
    assert "**難易度別の勝利**\n" in stats.text
    assert stats.attachments == []


async def test_hidden_player_is_omitted_from_leaderboards_and_stats(harness):
    ada, ben = (
        await add_winning_player(harness, "Ada"),
        await add_winning_player(harness, "Ben", undone_move_count=1),
    )
    settings = await ada.run_command("settings")
    await ada.tap_buttons("Hide me: off", on=settings)
    assert await ben.fetch_ranking("wins") == ["1 Ben 1 of 1"]
    assert "private" in (await ben.run_command("stats", player=ada.actor)).text
    assert (await ada.run_command("stats")).is_ephemeral
    await ada.tap_buttons("Hide me: on", on=settings)
    assert len(await ben.fetch_ranking("wins")) == 2


async def test_settings_show_a_preview_and_apply_across_guilds(harness, ada):
    ada_in_other_guild = GuildHarness(harness.env, "Other").add_player(ada)
    await ada_in_other_guild.start_ranked_game()
    initial_image, panel = ada_in_other_guild.board.read_attachment(), await ada.run_command("settings")
    await ada.tap_buttons("🎨 Theme and colours", on=panel)
    previews = set()
    for theme in THEMES:
        await ada.select_option(panel, "Theme", theme)
        previews.add(panel.read_attachment())
    for label in ("Four colours: off", "High contrast: off"):
        await ada.tap_buttons(label, on=panel)
        previews.add(panel.read_attachment())
    assert len(previews) == len(THEMES) + 2

    await ada_in_other_guild.tap_buttons(ada_in_other_guild.board.cards[0])
    assert hash_pixels(ada_in_other_guild.board.read_attachment()) != hash_pixels(initial_image)
    await ada.tap_buttons("Back", "Private boards: off", on=panel)
    assert (await ada_in_other_guild.run_command("play")).is_ephemeral
    assert not (await ada_in_other_guild.run_command("play", private=False)).is_ephemeral


async def read_topic_pages(player, help_message):
    """Page through `help_message` from its current page, and return the joined text."""
    pages = [help_message.text]
    while "Next" in help_message.buttons and help_message.is_enabled("Next"):
        await player.tap_buttons("Next", on=help_message)
        pages.append(help_message.text)
    return "\n".join(pages)


async def test_default_help_shows_the_basics_and_starts_a_game(harness, ada):
    help_message = await ada.run_command("help")
    assert "How to play" in help_message.text and "add up to 13" in help_message.text
    assert not help_message.is_enabled("Back")
    await harness.enqueue_deal()
    board = await ada.tap_buttons("Play", on=help_message)
    assert "Relaxed (Half-Open)" in board.alt_text and not board.is_ephemeral


async def test_variant_help_starts_a_game_of_that_variant(harness, ada):
    await harness.enqueue_deal("standard")
    help_message = await ada.run_command("help", variant="standard")
    assert "Standard" in (await ada.tap_buttons("Play", on=help_message)).alt_text


async def test_help_covers_every_variant_and_leaderboard(ada):
    help_message = await ada.run_command("help", variant="half-open")
    assert "**either**" in help_message.text
    assert "in reverse" in await read_topic_pages(ada, help_message)
    rules = set()
    for variant in VARIANTS.values():
        await ada.select_option(help_message, "Topic", variant.id)
        pages = []
        while "### Example" not in help_message.text:
            pages.append(help_message.text.partition("\n")[2])
            await ada.tap_buttons("Next", on=help_message)
        rules.add(tuple(pages))
        assert len(help_message.attachments) == 1
    assert len(rules) == len(VARIANTS)
    await ada.select_option(help_message, "Topic", "leaderboards")
    leaderboard_help = await read_topic_pages(ada, help_message)
    assert all(
        title in leaderboard_help
        for title in ("Points", "daily", "Wins", "Win rate", "Streak", "Fewest moves")
    )
    await ada.select_option(help_message, "Topic", "buttons")
    button_help = await read_topic_pages(ada, help_message)
    assert all(control in button_help for control in ("Draw", "↩️", "💡", "🏳️", "Quick play"))
    assert help_message.attachments == []
    await ada.tap_buttons("Back", on=help_message)
    assert "5/6" in help_message.text


@parametrize_databases
async def test_export_contains_the_player_games_without_secret_decks(harness, ada):
    ben = await add_winning_player(harness, "Ben")
    finished = await ada.start_ranked_game(seed=1)
    await ada.play_solution(finished)
    await ada.start_ranked_game(seed=2)
    await ada.request_hint()
    await harness.create_daily(seed=1)
    await lose_daily(ada)
    await ada.tap_buttons("Review")
    response = await ada.tap_buttons("Export my data", on=await ada.run_command("data"))
    assert response.is_ephemeral
    exported = json.loads(response.read_attachment())
    assert {"preferences", "names", "removals", "daily_markers", "results", "challenges"} < exported.keys()
    games = exported["games"]
    assert [game["deck"] for game in games] == [format_deck(finished.deck), None, None]
    assert {game[secret] for game in games[1:] for secret in ("log", "best", "review")} == {None}
    assert games[0]["player_id"] == str(ada.id)
    assert str(ben.id).encode() not in response.read_attachment()


@parametrize_databases
@pytest.mark.slow
async def test_data_deletion_keeps_only_removals_and_expiring_usage_records(harness):
    ada, ben = (
        await add_winning_player(harness, "Ada"),
        await add_winning_player(harness, "Ben", manager=True),
    )
    await harness.create_daily(seed=1)
    await ada.run_command("daily")
    await ada.start_ranked_game(seed=1)
    await ben.run_command("pyramid-admin remove", player=ada.actor)
    await harness.enqueue_deal(seed=2)
    await ben.run_command("challenge", player=ada.actor, variant="half-open")

    panel = await ada.run_command("data")
    await ada.tap_buttons("Delete my data", "Keep my data", on=panel)
    tables = await find_tables_containing(harness, ada.id)
    assert tables == {"games", "results", "members", "players", "removals", "challenges"}
    await ada.tap_buttons("Delete my data", "Yes, delete everything", on=panel)
    assert await find_tables_containing(harness, ada.id) == {"removals", "used_tries"}
    assert "deleted" in (await ada.tap_buttons("Draw")).text
    await harness.advance_clock_to("2026-01-02 01:00:30")
    assert await find_tables_containing(harness, ada.id) == {"removals"}
    assert await ben.fetch_ranking("wins") == ["1 Ben 1 of 1"]


@parametrize_databases
@pytest.mark.slow
async def test_new_season_resets_leaderboards_and_keeps_past_seasons(harness):
    ada = await add_winning_player(harness, "Ada", manager=True)
    deal = await harness.create_daily(seed=1)
    await win_daily(ada, deal)
    first_prompt, second_prompt = [await ada.run_command("pyramid-admin new-season") for _ in range(2)]
    await harness.advance_clock_to("2026-01-02 00:00")
    stats = (await ada.run_command("stats")).alt_text
    await ada.tap_buttons("Start the new season", on=first_prompt)
    assert await ada.fetch_ranking("points", period="season") == await ada.fetch_ranking("streak") == []
    assert (await ada.run_command("stats")).alt_text == stats

    deal = await harness.create_daily(seed=2)
    await win_daily(ada, deal)
    await ada.tap_buttons("Start the new season", on=second_prompt)
    assert "Season 2" in second_prompt.text
    streaks = await ada.run_command("leaderboard", board="streak")
    assert streaks.ranking == ["1 Ada 1 daily"] and "over all seasons: 2 dailies" in streaks.plain_text
    leaderboard = await ada.run_command("leaderboard", board="points")
    assert ("Season 2 · This month" in leaderboard.text, leaderboard.ranking) == (True, ["1 Ada 85 points"])
    await select_filter(ada, leaderboard, "Period", "0")
    assert ("-# Season 1 · Asked" in leaderboard.text, leaderboard.ranking) == (True, ["1 Ada 115 points"])
    await select_filter(ada, leaderboard, "Period", "all")
    assert ("-# All time · Asked" in leaderboard.text, leaderboard.ranking) == (True, ["1 Ada 200 points"])
    for name in ("daily", "streak", "wins", "win-rate", "fewest-moves"):
        assert "Season 2" in (await ada.run_command("leaderboard", board=name)).text


async def test_weekly_champion_is_visible_in_the_next_season(harness, ada):
    await win_daily(ada, await create_short_daily(harness, grade="easy"))
    await harness.simulate_downtime_until("2026-01-05 01:05")
    await harness.env.settle()
    await ada.tap_buttons("Start the new season", on=await ada.run_command("pyramid-admin new-season"))
    leaderboard = await ada.run_command("leaderboard", board="champions")
    assert "`2025-12-29` Ada · **30**" in leaderboard.text


async def test_player_removal_and_restoration_affect_only_one_guild(harness):
    ada, ben = await add_winning_player(harness, "Ada"), harness.add_player("Ben", manager=True)
    ada_in_other_guild = await add_winning_player(GuildHarness(harness.env, "Other"), ada)
    await ben.run_command("pyramid-admin remove", player=ada.actor)
    assert await ada.fetch_ranking("wins") == []
    assert await ada_in_other_guild.fetch_ranking("wins") == ["1 Ada 1 of 1"]
    await ben.run_command("pyramid-admin restore", player=ada.actor)
    assert await ada.fetch_ranking("wins") == ["1 Ada 1 of 1"]


async def test_admin_commands_check_permissions_despite_command_overrides(harness):
    ada = await add_winning_player(harness, "Ada")
    (admin,) = (
        command for command in await harness.bot.tree.fetch_commands() if command.name == "pyramid-admin"
    )
    harness.guild.set_command_permissions(admin, {ada.actor: True})
    player = {"player": ada.actor}
    for command, options in (("remove", player), ("restore", player), ("recap", {}), ("new-season", {})):
        assert "Manage Server" in (await ada.run_command(f"pyramid-admin {command}", **options)).text
    assert len(await ada.fetch_ranking("wins")) == 1


async def test_every_help_topic_opens_from_the_command_option(ada):
    pages = {
        topic: await read_topic_pages(ada, await ada.run_command("help", topic=topic))
        for topic in HELP_TOPICS
    }
    assert len(set(pages.values())) == len(HELP_TOPICS)
    assert all(f"**{term}**" in pages["basics"] for term in ("stock", "waste", "redeal", "lost"))
    assert "row by row from its tip" in pages["decks"]
    assert "Easy **30**, Medium **50**, Hard **85**, Expert **120**" in pages["scoring"]
    rules = await read_topic_pages(ada, await ada.run_command("help", variant="three-pass"))
    win_rates = [float(win_rate) for win_rate in re.findall(r"([\d.]+)%", rules)]
    assert len(win_rates) == 4
    assert win_rates == sorted(win_rates)


@pytest.mark.parametrize("command", ["help", "settings"])
async def test_sample_image_has_alt_text_and_follows_the_text(ada, command):
    message = await ada.run_command(command)
    if command == "settings":
        await ada.tap_buttons("🎨 Theme and colours", on=message)
    assert [component["type"] for component in message.stored_message.components[:2]] == [
        TEXT_DISPLAY_TYPE,
        MEDIA_GALLERY_TYPE,
    ]
    assert "sample" in message.alt_text.lower() or "example" in message.alt_text.lower()


async def test_data_panel_links_to_the_privacy_policy(harness, ada):
    url = "https://example.org/privacy_(bot)"
    assert "Privacy policy" not in (await ada.run_command("data")).text
    await harness.restart_bot(privacy_url=url)
    assert f"[Privacy policy](<{url}>)" in (await ada.run_command("data")).text


@pytest.mark.parametrize("installed", [True, False])
async def test_export_reports_the_follow_up_limit_of_a_user_install(harness, ada, monkeypatch, installed):
    for _ in range(4):
        await ada.run_command("play", deals="any")
        await ada.resign_game()
    monkeypatch.setattr("services.user_data.export.UPLOAD_LIMIT_FRACTION", 0)  # one file per row
    monkeypatch.setattr("bot.responses.responder.InteractionResponder.has_channel_access", installed)
    last_message = await ada.tap_buttons("Export my data", on=await ada.run_command("data"))
    follow_ups = [
        request
        for request in harness.env.http_requests
        if request.method == "POST" and "/webhooks/" in request.path
    ]
    assert (len(follow_ups) <= 5, "no more files" in last_message.text) == (not installed, not installed)


async def test_stats_fall_back_to_text_if_rendering_fails(harness, monkeypatch):
    monkeypatch.setattr("bot.views.stats.render_stats_card", lambda *_: 1 / 0)
    harness.expected_errors = 1
    stats = await harness.add_player("Ada").run_command("stats")
    assert (stats.attachments, "No finished games yet." in stats.plain_text) == ([], True)
