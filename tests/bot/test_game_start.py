import re
from unittest.mock import AsyncMock

import pytest

from domain.modes import PRACTICE_MODE, RANKED_MODE
from engine.cards import PACK
from engine.decks.text import format_deck
from engine.variants import DAILY_VARIANT, DEFAULT_VARIANT

from ..support import find_winnable_deal
from .harness import GuildHarness

DECK_TEXT = format_deck(PACK)
MESSAGE_CALLBACK_TYPE, DEFERRED_CALLBACK_TYPE = 4, 5


def get_first_callback_type(harness):
    return next(call.json["type"] for call in harness.env.http_requests if call.path.endswith("/callback"))


async def list_running_games(player):
    return await player.harness.store.games.list_running_games(player.id, player.harness.guild.id)


async def test_play_defers_and_generates_a_winnable_deal_when_the_pool_is_empty(harness, ada):
    result = await ada.actor.slash(harness.channel, "pyramid play")
    assert get_first_callback_type(harness) == DEFERRED_CALLBACK_TYPE
    assert not result.response.ephemeral
    (record,) = await harness.store.games.list_running_games(ada.id, harness.guild.id)
    assert record.game.variant == DEFAULT_VARIANT
    assert record.game.initial_table.apply_line(record.best_solution.line).is_won


async def test_a_pooled_deal_is_dealt_without_deferring_and_only_once(harness, ada, ben):
    deal = await harness.enqueue_deal()
    await ada.run_command("play")
    assert get_first_callback_type(harness) == MESSAGE_CALLBACK_TYPE
    await ben.run_command("play")
    decks = [
        (await harness.store.games.list_running_games(player.id, harness.guild.id))[0].deal.deck
        for player in (ada, ben)
    ]
    assert decks[0] == deal.deck != decks[1]


@pytest.mark.parametrize(
    ("deck", "expected_error"),
    [
        (DECK_TEXT.replace("7h", "7x"), "`'7x'` is not a card"),
        (DECK_TEXT.replace("7h", "8h"), "Repeated: 8h. Missing: 7h."),
        (DECK_TEXT.replace("7h", ""), "Missing: 7h."),
        ("```@everyone **hi**", "`'@everyone'` is not a card"),
    ],
)
async def test_an_invalid_deck_is_rejected_with_the_card_named(harness, ada, deck, expected_error):
    response = await ada.run_command("play", deck=deck)
    assert response.is_ephemeral
    assert expected_error in response.text
    assert "@" not in re.sub("`.*?`", "", response.text)
    assert await harness.store.games.list_running_games(ada.id, harness.guild.id) == []


async def test_requesting_another_variant_prompts_to_replace_the_running_game(harness, ada):
    await ada.start_ranked_game()
    await ada.tap_buttons("Draw")
    prompt = await ada.run_command("play", variant="standard")
    assert prompt.is_ephemeral
    await ada.tap_buttons("Back to that game", on=prompt)
    assert (ada.board.move_count, ada.board.is_ephemeral) == (1, False)

    old_board = ada.board
    await harness.enqueue_deal("standard")
    prompt = await ada.run_command("play", variant="standard")
    assert "for a new one of **Standard**." in prompt.text
    await ada.tap_buttons("Give up and deal", on=prompt)
    assert "Game over" in old_board.text
    assert "Hint" not in old_board.buttons
    assert [(game.game.variant.id, game.log) for game in await list_running_games(ada)] == [("standard", ())]
    assert not ada.board.is_ephemeral
    assert "Games: 1. Wins: 0" in (await ada.run_command("stats")).alt_text


async def test_the_replacement_prompt_states_the_loss_and_the_remaining_quota(harness, ada):
    await ada.start_practice_game(PACK)
    prompt = await ada.start_practice_game(PACK[::-1])
    assert "it is no loss" in prompt.text
    assert prompt.rows == [["Give up and deal"], ["Back to that game"]]
    await ada.resign_game()
    await ada.start_ranked_game()
    quota_notices = (
        "one of your 2 remaining games for points",
        "up your 1 remaining game for points",
        "no points",
    )
    for variant, quota_notice in zip(("standard", "three-pass", "standard"), quota_notices, strict=True):
        await harness.enqueue_deal(variant)
        prompt = await ada.run_command("play", variant=variant)
        assert "counts as a loss" in prompt.text
        assert quota_notice in prompt.text
        await ada.tap_buttons("Give up and deal", on=prompt)
    assert "No points after 3 games a day" in ada.board.text


@pytest.mark.parametrize("has_ranked_game", [False, True])
async def test_a_ranked_game_can_run_alongside_practice_in_the_same_variant(harness, ada, has_ranked_game):
    if has_ranked_game:
        await ada.start_ranked_game()
    await ada.start_practice_game(PACK, "standard")
    await harness.enqueue_deal("standard")
    response = await ada.tap_buttons(
        "Start a game that counts", on=await ada.run_command("play", variant="standard")
    )
    if has_ranked_game:
        await ada.tap_buttons("Give up and deal", on=response)
    assert {(game.mode.id, game.game.variant.id) for game in await list_running_games(ada)} == {
        ("practice", "standard"),
        ("ranked", "standard"),
    }


async def test_a_stale_prompt_cannot_resign_a_newer_game(ada):
    await ada.start_ranked_game()
    prompt = await ada.run_command("play", variant="standard")
    await ada.resign_game()
    await ada.start_ranked_game("three-pass")
    response = await ada.tap_buttons("Give up and deal", on=prompt)
    assert "running: **Game · Relaxed (Three Passes) · Easy**" in response.text


async def test_play_resumes_the_most_recently_played_of_ranked_and_practice(ada):
    await ada.start_ranked_game()
    ranked = ada.board
    practice = (await ada.start_practice_game(PACK)).cards
    await ada.run_command("play")
    assert ada.board.cards == practice
    await ada.tap_buttons("Draw", on=ranked)
    ranked_cards = ranked.cards
    await ada.run_command("play")
    assert ada.board.cards == ranked_cards


async def test_an_unproven_deal_gets_its_par_afterwards_and_no_points(ada, monkeypatch):
    deal = find_winnable_deal()
    monkeypatch.setattr("services.game_start.games.shuffle_deck", lambda _: deal.deck)
    board = await ada.run_command("play", deals="any")
    assert "No points (any deal)" in board.text
    await ada.play_solution(deal)
    assert f"par {deal.best.par}" in board.alt_text
    assert await ada.fetch_ranking("wins") == ["1 Ada 1 of 1"]
    assert await ada.fetch_ranking("points") == []
    await ada.tap_buttons("New game")
    assert "any deal" in ada.board.text


async def test_a_par_skipped_by_a_busy_solver_is_computed_after_a_restart(harness, ada, monkeypatch):
    deal = find_winnable_deal()
    await ada.start_practice_game(deal.deck)
    with monkeypatch.context() as patch:
        patch.setattr("services.workers.pool.MAX_JOBS_PER_PROCESS", 0)
        await ada.play_solution(deal)
        assert "Working out par" in ada.board.text
        assert "very busy" in (await ada.tap_buttons("Review")).text
    (game_id,) = await harness.store.games.list_ids_without_par(5)
    await harness.restart_bot()
    await harness.env.settle()
    assert (await harness.store.games.get_game(game_id)).par == deal.best.par


async def test_new_game_keeps_the_variant_and_the_visibility(harness, ada):
    await ada.start_ranked_game("three-pass", private=True)
    assert ada.board.is_ephemeral
    await ada.resign_game()
    assert "Play the same deal" not in ada.board.buttons
    await harness.enqueue_deal("three-pass", seed=1)
    await ada.tap_buttons("New game")
    assert [game.game.variant for game in await list_running_games(ada)] == [DAILY_VARIANT]
    assert ada.board.is_ephemeral
    assert (await ada.run_command("play")).is_ephemeral


async def test_new_game_notifies_when_it_resumes_a_running_game(ada):
    await ada.start_and_resign_game()
    finished_board = ada.board
    await ada.start_ranked_game(seed=1)
    ranked = ada.board.cards
    assert "running already" in (await ada.tap_buttons("New game", on=finished_board)).text
    assert ada.board.cards == ranked


async def test_each_guild_and_direct_messages_have_separate_games(harness, ada):
    other_guild_player, dm_player = (
        GuildHarness(harness.env, "Other").add_player(ada),
        harness.create_dm_player(ada),
    )
    for draw_count, player in enumerate((ada, other_guild_player, dm_player), 1):
        await player.start_ranked_game(seed=draw_count)
        await player.tap_buttons(*["Draw"] * draw_count)
    assert [
        (await player.run_command("play")).move_count for player in (ada, other_guild_player, dm_player)
    ] == [1, 2, 3]
    assert "No points outside a server" in dm_player.board.text
    assert "belong to servers" in (await dm_player.run_command("leaderboard")).text
    assert (
        "only your own"
        in (await dm_player.run_command("stats", player=harness.add_player("Ben").actor.user)).text
    )


async def test_the_custom_deck_rate_limit_is_per_player(harness, ada, ben):
    responses = [
        await ada.start_practice_game(PACK)
        for _ in range(harness.env.application.rate_limits.decks.burst_size + 1)
    ]
    assert not any(response.is_ephemeral for response in responses[:-1])
    assert "Try again in" in responses[-1].text
    assert (await ben.start_practice_game(PACK)).cards


@pytest.mark.parametrize("source", ["button", "deck"])
async def test_a_practice_game_is_not_resigned_without_confirmation(ada, ben, source):
    deal = await ben.start_and_resign_game()
    await ada.start_practice_game(PACK)
    await ada.tap_buttons("Draw", "Draw")

    async def request_practice_game():
        return await (
            ada.tap_buttons("Play the same deal", on=ben.board)
            if source == "button"
            else ada.start_practice_game(deal.deck)
        )

    prompt = await request_practice_game()
    assert prompt.is_ephemeral
    assert ("This deal" if source == "button" else "Your own deck") in prompt.text
    assert (await ada.tap_buttons("Back to that game", on=prompt)).move_count == 2
    assert (await ada.start_practice_game(PACK)).move_count == 2
    old_board = ada.board
    await ada.tap_buttons("Give up and deal", on=await request_practice_game())
    assert "Game over" in old_board.text
    assert [(game.mode, game.deal.deck) for game in await list_running_games(ada)] == [
        (PRACTICE_MODE, deal.deck)
    ]
    await ada.tap_buttons("Draw")
    assert (await request_practice_game()).move_count == 1


@pytest.mark.parametrize("options", [{}, {"variant": "half-open"}])
async def test_every_running_game_is_reachable_without_starting_another(harness, ada, options):
    practice = (await ada.start_practice_game(PACK)).cards
    await harness.enqueue_deal()
    await ada.tap_buttons("Start a game that counts", on=await ada.run_command("play", **options))
    ranked, games = ada.board.cards, {game.id for game in await list_running_games(ada)}
    links = await ada.run_command("play", **options)
    assert (links.is_ephemeral, ada.board.cards) == (True, ranked)
    await ada.tap_buttons("Practice · Relaxed (Half-Open)", on=links)
    assert ada.board.cards == practice
    await ada.tap_buttons("Game · Relaxed (Half-Open)", on=await ada.run_command("play", **options))
    assert ada.board.cards == ranked != practice
    assert {game.id for game in await list_running_games(ada)} == games


async def test_a_new_game_does_not_link_to_a_running_practice_game(harness, ada):
    await ada.start_practice_game(PACK)
    await harness.enqueue_deal("three-pass")
    assert (await ada.run_command("play", variant="three-pass")).cards
    await ada.resign_game()
    await harness.enqueue_deal("three-pass", seed=1)
    assert await ada.tap_buttons("New game") is None
    assert ada.board.cards


async def test_a_stale_board_has_only_a_button_that_resumes_its_game(harness, ada):
    old_board = await ada.start_practice_game(PACK)
    practice = old_board.cards
    await ada.start_practice_game(PACK)
    await ada.start_ranked_game("three-pass")
    assert [*old_board.buttons] == ["Bring it here"]
    assert (
        "Play my own game"
        in (await harness.add_player("Ben").tap_buttons("Bring it here", on=old_board)).buttons
    )
    assert (await ada.tap_buttons("Bring it here", on=old_board)).cards == practice


async def test_new_game_after_practice_is_ranked(harness, ada):
    await ada.start_practice_game(PACK)
    await ada.resign_game()
    await harness.enqueue_deal()
    await ada.tap_buttons("New game")
    assert [(game.mode, game.earns_points) for game in await list_running_games(ada)] == [(RANKED_MODE, True)]


@pytest.mark.parametrize(("options", "next_grade"), [({"difficulty": "hard"}, "Hard"), ({}, "Medium")])
async def test_new_game_repeats_the_requested_difficulty_not_the_dealt_grade(
    harness, ada, options, next_grade
):
    await ada.start_and_resign_game("three-pass", grade="hard", **options)
    for grade in {"easy", next_grade.lower()}:
        await harness.enqueue_deal("three-pass", seed=1, grade=grade)
    await ada.tap_buttons("New game")
    assert f"{next_grade} · " in ada.board.plain_text


@pytest.mark.parametrize("label", ["New game", "Try again"])
async def test_private_boards_can_be_disabled_again(harness, ada, label):
    settings = await ada.run_command("settings")
    await ada.tap_buttons("Private boards: off", on=settings)
    await ada.start_ranked_game()
    assert ada.board.is_ephemeral
    await ada.resign_game()
    await ada.tap_buttons("Private boards: on", on=settings)
    await harness.enqueue_deal(seed=1)
    assert not (await ada.tap_buttons(label)).is_ephemeral


async def test_resuming_from_the_prompt_of_a_private_request_is_ephemeral(ada):
    await ada.start_ranked_game()
    prompt = await ada.run_command("play", deals="any", private=True)
    assert "**Relaxed (Half-Open) · Plain shuffle**." in prompt.text
    assert (await ada.tap_buttons("Back to that game", on=prompt)).is_ephemeral


async def test_a_private_game_stays_ephemeral_if_its_first_board_failed_to_send(harness, ada, monkeypatch):
    harness.expected_errors = 1
    with monkeypatch.context() as patch:
        patch.setattr("bot.board.updater.BoardUpdater.send_board", AsyncMock(side_effect=OSError))
        await ada.start_ranked_game(private=True)
    await harness.restart_bot()
    board = await ada.run_command("play")
    assert board.is_ephemeral
    assert board.cards


async def test_a_rate_limited_request_has_no_side_effects(harness, ada, monkeypatch):
    rate_limits = harness.env.application.rate_limits
    settings = await ada.run_command("settings")
    await ada.start_ranked_game()
    await harness.enqueue_deal("standard")
    prompt, games_before = await ada.run_command("play", variant="standard"), await list_running_games(ada)
    monkeypatch.setattr(rate_limits.deals, "burst_size", 0)
    assert "a lot of new games" in (await ada.tap_buttons("Give up and deal", on=prompt)).text
    monkeypatch.setattr(rate_limits.commands, "burst_size", 0)
    for response in (
        await ada.tap_buttons("Hide me: off", on=settings),
        await ada.start_practice_game(PACK),
        await ada.run_command("daily"),
    ):
        assert "a lot of commands" in response.text
    assert await list_running_games(ada) == games_before
    assert not (await harness.store.players.get_preferences(ada.id)).is_hidden
    assert await harness.store.deals.count_ready_deals() == {"standard/easy": 1}


async def test_a_difficulty_without_a_variant_keeps_the_default_variant(harness, ada):
    points_by_grade = {"easy": 30, "medium": 50, "hard": 85, "expert": 120}
    deals = {
        grade: await harness.enqueue_deal("half-open", seed, grade)
        for seed, grade in enumerate(points_by_grade)
    }
    for grade in ("hard", "expert", "easy"):
        board = await ada.run_command("play", difficulty=grade)
        assert f"{grade.title()} · up to {points_by_grade[grade]} points" in board.text
        assert [game.deal for game in await list_running_games(ada)] == [deals[grade]]
        await ada.resign_game()


@pytest.mark.parametrize(
    ("options", "expected_error"),
    [
        ({"variant": "classic"}, "has no deals of difficulty **Easy**. It has: Medium, Hard, Expert."),
        ({"variant": "tuts-tomb"}, "It has: Medium, Expert."),
        ({"deals": "any"}, "A plain shuffle has no difficulty"),
        ({"deck": DECK_TEXT}, "Your own deck has no difficulty"),
    ],
)
async def test_an_unavailable_difficulty_is_rejected_with_the_cause(ada, options, expected_error):
    response = await ada.run_command("play", difficulty="easy", **options)
    assert response.is_ephemeral
    assert expected_error in response.text
    assert await list_running_games(ada) == []


async def test_a_repeated_share_is_rejected_but_a_failed_share_can_be_retried(harness, ada, monkeypatch):
    await ada.start_ranked_game(private=True)
    await ada.tap_buttons("Draw")
    await ada.resign_game()
    with monkeypatch.context() as patch:
        patch.setattr("services.workers.pool.MAX_JOBS_PER_PROCESS", 0)
        assert "very busy" in (await ada.tap_buttons("Share replay")).text
    assert (await ada.tap_buttons("Share replay")).attachments
    await harness.env.advance_time(30)
    assert "just shared" in (await ada.tap_buttons("Share replay")).text
    assert len(harness.get_channel_messages(harness.channel)) == 1
    await harness.env.advance_time(600)
    assert (await ada.tap_buttons("Share replay")).attachments
