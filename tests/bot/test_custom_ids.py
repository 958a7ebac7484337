from dataclasses import fields
from itertools import product
from types import NoneType
from typing import get_args

import pytest

from bot.ui import custom_ids
from bot.ui.custom_id_codec import parse_custom_id
from bot.views.guild_config import CONFIG_SECTIONS
from bot.views.help_topics import HELP_TOPICS
from bot.views.preferences import GENERAL_TOGGLES
from domain.calendar import LeaderboardPeriod
from domain.guild_config import GuildConfig
from domain.standings import LeaderboardKind
from engine.grades import Grade
from engine.variants import VARIANTS, Variant

from .harness import CUSTOM_ID_TYPES

STANDARD_VARIANT = VARIANTS["standard"]
MAX_CUSTOM_ID_LENGTH = 100  # Discord's limit

# Sent messages contain these ids. Add each release's, and never change one.
RELEASED_CUSTOM_IDS = {
    "card:7:21": custom_ids.CardButton(7, position=21),
    "draw:7": custom_ids.DrawButton(7),
    "draw-on:7": custom_ids.QuickDrawButton(7),
    "redeal:7": custom_ids.RedealButton(7),
    "undo:7": custom_ids.UndoButton(7, confirmed=False),
    "hint:7": custom_ids.HintButton(7, confirmed=False),
    "undo:7:1": custom_ids.UndoButton(7, confirmed=True),
    "hint:7:1": custom_ids.HintButton(7, confirmed=True),
    "rewind:7": custom_ids.RewindButton(7),
    "give-up:7": custom_ids.RequestResignButton(7),
    "keep:7": custom_ids.DismissPromptButton(7),
    "resign:7": custom_ids.ConfirmResignButton(7),
    "gap:7:3": custom_ids.SpacerButton(7, index=3),
    "play:standard:hard:1": custom_ids.StartGameButton(STANDARD_VARIANT, Grade.HARD, excludes_practice=True),
    "new:7": custom_ids.NewGameButton(7, is_rated=False),
    "own:standard": custom_ids.StartOwnGameButton(STANDARD_VARIANT),
    "try:7": custom_ids.PracticeDealButton(7, start_tap_index=None, resign_game_id=None),
    "try:7:12:8:2": custom_ids.PracticeDealButton(7, start_tap_index=12, resign_game_id=8, draw_count=2),
    "swap:7:standard:0:1": custom_ids.ReplaceGameButton(
        7, STANDARD_VARIANT, is_proven_winnable=False, is_ephemeral=True
    ),
    "swap:7:standard:1::hard": custom_ids.ReplaceGameButton(
        7, STANDARD_VARIANT, is_proven_winnable=True, grade=Grade.HARD
    ),
    "switch-deck:7:standard:1": custom_ids.ReplaceWithDeckButton(7, STANDARD_VARIANT, is_ephemeral=True),
    "resume:7:1": custom_ids.ResumeGameButton(7, is_ephemeral=True),
    "daily": custom_ids.PlayDailyButton(),
    "join:7": custom_ids.JoinChallengeButton(7),
    "close:7": custom_ids.CloseChallengeButton(7),
    "rematch:7": custom_ids.RematchButton(7),
    "review:7": custom_ids.ReviewGameButton(7),
    "review-mine:7": custom_ids.ReviewAttemptButton(7),
    "review-page:7:12": custom_ids.ReviewPageControl(7, move_number=12),
    "review-line:7:3:-1:12": custom_ids.ReviewLineButton(7, step=3, step_delta=-1, move_number=12),
    "line:7": custom_ids.BestLineButton(7, step=None),
    "line:7:12:5": custom_ids.BestLineButton(7, step=12, step_delta=5),
    "replay:7": custom_ids.ShareReplayButton(7),
    "share:7": custom_ids.ShareResultButton(7),
    "rivals:7": custom_ids.DealStandingsButton(7),
    "puzzle:7": custom_ids.NextPuzzleButton(previous_game_id=7),
    "puzzle-retry:7:1": custom_ids.RetryPuzzleButton(7, show_solution=True),
    "puzzle-share:7": custom_ids.SharePuzzleButton(7),
    "puzzle-try:5": custom_ids.StartSharedPuzzleButton(puzzle_id=5),
    "board:9:board:points:month:all:0": custom_ids.LeaderboardControl(
        9, "board", LeaderboardKind.POINTS, "month", "all", 0
    ),
    "board:9:period:wins:today:double:0": custom_ids.LeaderboardControl(
        9, "period", LeaderboardKind.WINS, "today", "double", 0
    ),
    "board:9:variant:win-rate:week:all:0": custom_ids.LeaderboardControl(
        9, "variant", LeaderboardKind.WIN_RATE, "week", "all", 0
    ),
    "board:9:previous:daily:all:all:-1": custom_ids.LeaderboardControl(
        9, "previous", LeaderboardKind.DAILY, "all", "all", -1
    ),
    "board:9:next:streak:all:all:2": custom_ids.LeaderboardControl(
        9, "next", LeaderboardKind.STREAK, "all", "all", 2
    ),
    "board:9:next:fewest-moves:all:all:1": custom_ids.LeaderboardControl(
        9, "next", LeaderboardKind.FEWEST_MOVES, "all", "all", 1
    ),
    "board:9:grade:wins:2:all:0:hard": custom_ids.LeaderboardControl(
        9, "grade", LeaderboardKind.WINS, "2", "all", 0, Grade.HARD
    ),
    "boards": custom_ids.OpenLeaderboardButton(),
    "week:7": custom_ids.WeeklyStandingsButton(7),
    "help": custom_ids.HelpTopicSelect(),
    "help-page:basics:1": custom_ids.HelpPageButton("basics", page_index=1),
    "how": custom_ids.OpenHelpButton(),
    "settings:1": custom_ids.OpenSettingsButton(is_appearance_page=True),
    "set:four_colour:1": custom_ids.PreferenceToggleButton("four_colour", enabled=True),
    "set:high_contrast:0": custom_ids.PreferenceToggleButton("high_contrast", enabled=False),
    "set:quick_pairs:1": custom_ids.PreferenceToggleButton("quick_pairs", enabled=True),
    "set:private_boards:0": custom_ids.PreferenceToggleButton("private_boards", enabled=False),
    "set:text_board:1": custom_ids.PreferenceToggleButton("text_board", enabled=True),
    "set:hidden:0": custom_ids.PreferenceToggleButton("hidden", enabled=False),
    "theme": custom_ids.ThemeSelect(),
    "language": custom_ids.LanguageSelect(),
    "data": custom_ids.OpenUserDataButton(),
    "export": custom_ids.ExportUserDataButton(),
    "delete": custom_ids.RequestDeleteUserDataButton(),
    "erase": custom_ids.DeleteUserDataButton(),
    "season:0": custom_ids.NewSeasonButton(ending_season=0),
    "setup:grade": custom_ids.GuildConfigControl(field="grade"),
    "setup::roles": custom_ids.GuildConfigControl(section="roles"),
    "role:ping_role_id:1": custom_ids.RoleToggleButton("ping_role_id", enabled=True),
    "delete-role:ping_role_id": custom_ids.RequestRoleDeletionButton("ping_role_id"),
    "lobby": custom_ids.PostLobbyButton(),
    "ping": custom_ids.TogglePingButton(),
    "erase-server:1": custom_ids.DeleteGuildDataButton(confirmed=True),
}
SAMPLES_BY_TYPE = {
    int: [0, -1, 2**63 - 1],
    bool: [False, True],
    Variant: [*VARIANTS.values()],
    Grade: [*Grade],
    LeaderboardKind: [*LeaderboardKind],
    NoneType: [None],
}
SAMPLES_BY_FIELD_NAME = {
    "topic": [*HELP_TOPICS, *VARIANTS],
    "section": [*CONFIG_SECTIONS],
    "control": ["board", "previous"],
    "period": [*LeaderboardPeriod, "999"],
    "variant": ["all", max(VARIANTS, key=len)],
    "preference": [*GENERAL_TOGGLES],
    "field": [*GuildConfig._fields],
    "page": [-1, 0, 99_999],
}


def list_sample_values(field):
    def get_samples(field_type):
        return (
            SAMPLES_BY_FIELD_NAME[field.name]
            if field_type is str or field.name == "page"
            else SAMPLES_BY_TYPE[field_type]
        )

    return [value for member in get_args(field.type) or [field.type] for value in get_samples(member)]


@pytest.mark.parametrize("text", RELEASED_CUSTOM_IDS)
def test_a_released_id_keeps_its_meaning(text):
    assert parse_custom_id(text) == RELEASED_CUSTOM_IDS[text]


def test_every_custom_id_class_is_pinned():
    assert {*map(type, RELEASED_CUSTOM_IDS.values())} == {*CUSTOM_ID_TYPES}


@pytest.mark.parametrize("id_class", CUSTOM_ID_TYPES)
def test_a_custom_id_round_trips_and_fits_the_length_limit(id_class):
    for values in product(*map(list_sample_values, fields(id_class))):
        custom_id = id_class(*values)
        assert parse_custom_id(str(custom_id)) == custom_id
        assert len(str(custom_id)) <= MAX_CUSTOM_ID_LENGTH


@pytest.mark.parametrize("text", ["", "dance:7", "card:7", "card:seven:1", "own:klondike", "undo:7:maybe"])
def test_an_id_of_another_release_is_unknown(text):
    assert parse_custom_id(text) is None


async def test_released_buttons_of_panels_and_prompts_still_work(harness, ada):
    panel = await ada.run_command("settings")
    board = await ada.click_legacy_button("board:9:next:fewest-moves:all:all:1", on=panel)
    assert "All time · Relaxed" in board.text

    await ada.start_ranked_game()
    (record,) = await harness.store.games.list_running_games(ada.id, harness.guild.id)
    assert (await ada.click_legacy_button(f"resume:{record.id}:1", on=panel)).is_ephemeral
    board = await ada.click_legacy_button(f"swap:{record.id}:standard:0:0", on=panel)
    (record,) = await harness.store.games.list_running_games(ada.id, harness.guild.id)
    assert (board.is_ephemeral, record.game.variant.id, record.is_proven_winnable) == (
        False,
        "standard",
        False,
    )
