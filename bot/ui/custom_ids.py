"""The custom id of every button and select menu.

Sent messages keep their ids indefinitely, so never change the meaning of a name or field: delete it instead.
Append a new field last, with a default. An optional field always defaults to None.
"""

import re

from domain.standings import LeaderboardKind
from engine.grades import Grade
from engine.variants import Variant

from .custom_id_codec import CustomId


class GameCustomId(CustomId):
    game_id: int


class ContestCustomId(CustomId):
    contest_id: int  # or a finished game's id, which refers to that game's deal


# A running game


class BoardButton(GameCustomId):
    is_board_button = skips_command_limit = True


class CardButton(BoardButton, name="card"):
    position: int


class QuickDrawButton(BoardButton, name="draw-on"):
    """The button that draws and redeals until a card can be removed."""


class DrawButton(BoardButton, name="draw"):
    """The button for a single draw, shown when quick play is off."""


class RedealButton(BoardButton, name="redeal"): ...


class AssistButton(BoardButton):
    confirmed: bool = False  # the player has accepted losing the clean win


class UndoButton(AssistButton, name="undo"): ...


class HintButton(AssistButton, name="hint"): ...


class RewindButton(BoardButton, name="rewind"): ...


class RequestResignButton(BoardButton, name="give-up"): ...


class DismissPromptButton(BoardButton, name="keep"): ...


class ConfirmResignButton(BoardButton, name="resign"): ...


class SpacerButton(BoardButton, name="gap"):
    """A placeholder in the button grid. A tap on it only refreshes the board."""

    index: int


def parse_legacy_custom_id(text: str) -> SpacerButton | None:
    """Map the legacy custom id `text` to a board refresh button. Return None if `text` has no game id."""
    match = re.match(r"[a-z-]+:(\d{1,19})\b", text)
    return SpacerButton(int(match[1]), 0) if match else None


# Starting a game


class StartGameButton(CustomId, name="play"):
    variant: Variant | None = None
    grade: Grade | None = None
    excludes_practice: bool = False  # don't resume a running practice game


class NewGameButton(GameCustomId, name="new"):
    is_rated: bool = False  # start a rated game, not one with the same settings


class StartOwnGameButton(CustomId, name="own"):
    variant: Variant


class ResumeGameButton(GameCustomId, name="resume"):
    is_ephemeral: bool | None = None


class ReplaceGameButton(GameCustomId, name="swap"):
    """The button that resigns the game and starts another."""

    variant: Variant
    is_proven_winnable: bool
    is_ephemeral: bool | None = None
    grade: Grade | None = None


class ReplaceWithDeckButton(GameCustomId, name="switch-deck"):
    """The button that resigns the game for a custom deck. Too long for an id, the deck is in the prompt."""

    variant: Variant
    is_ephemeral: bool | None = None


class PracticeDealButton(ContestCustomId, name="try"):
    start_tap_index: int | None = None  # of the game that `contest_id` names
    resign_game_id: int | None = None
    draw_count: int | None = None  # that the tap had made by then; see `engine.review.choices`


class PlayDailyButton(CustomId, name="daily"): ...


class JoinChallengeButton(ContestCustomId, name="join"): ...


class CloseChallengeButton(ContestCustomId, name="close"): ...


class RematchButton(ContestCustomId, name="rematch"): ...


# A finished game


class ReviewGameButton(GameCustomId, name="review"): ...


class ReviewAttemptButton(ContestCustomId, name="review-mine"): ...


class ReviewPageControl(GameCustomId, name="review-page"):
    move_number: int | None = None  # 0 is the summary page; None means the menu's selected value


class BestLineButton(ContestCustomId, name="line"):
    skips_command_limit = True
    step: int | None = None  # None opens the line in a new message
    step_delta: int | None = None  # distinguishes two buttons that lead to the same step


class ReviewLineButton(BestLineButton, name="review-line"):
    move_number: int = 0  # the starting move in game `contest_id`; 0 is the initial deal


class ShareReplayButton(GameCustomId, name="replay"): ...


class ShareResultButton(GameCustomId, name="share"): ...


class DealStandingsButton(ContestCustomId, name="rivals"): ...


# Puzzles


class NextPuzzleButton(CustomId, name="puzzle"):
    previous_game_id: int | None = None  # the puzzle whose board the next one replaces


class RetryPuzzleButton(GameCustomId, name="puzzle-retry"):
    show_solution: bool = False


class SharePuzzleButton(GameCustomId, name="puzzle-share"): ...


class StartSharedPuzzleButton(CustomId, name="puzzle-try"):
    puzzle_id: int


# Panels


class LeaderboardControl(CustomId, name="board"):
    requester_id: int
    control: str  # the field that a menu changes, or the button's action
    board: LeaderboardKind
    period: str  # a `LeaderboardPeriod`, or a past season's number
    variant: str  # a variant id, or "all"
    page: int
    grade: Grade | None = None


class OpenLeaderboardButton(CustomId, name="boards"): ...


class WeeklyStandingsButton(ContestCustomId, name="week"):
    """The button for the standings of the week that contains the daily `contest_id`."""


class HelpTopicSelect(CustomId, name="help"): ...


class HelpPageButton(CustomId, name="help-page"):
    skips_command_limit = True
    topic: str
    page_index: int


class OpenHelpButton(CustomId, name="how"): ...


class OpenSettingsButton(CustomId, name="settings"):
    is_appearance_page: bool  # the page of themes and colours; False is the general page


class PreferenceToggleButton(CustomId, name="set"):
    preference: str
    enabled: bool


class ThemeSelect(CustomId, name="theme"): ...


class LanguageSelect(CustomId, name="language"): ...


class OpenUserDataButton(CustomId, name="data"): ...


class ExportUserDataButton(CustomId, name="export"): ...


class RequestDeleteUserDataButton(CustomId, name="delete"): ...


class DeleteUserDataButton(CustomId, name="erase"): ...


# A guild


class NewSeasonButton(CustomId, name="season"):
    ending_season: int


class GuildConfigControl(CustomId, name="setup"):
    field: str | None = None  # the `GuildConfig` field to change; None changes nothing
    section: str | None = None  # the section to open; if both are None, the overview


class RoleToggleButton(CustomId, name="role"):
    field: str  # a `GuildConfig` field name
    enabled: bool


class RequestRoleDeletionButton(CustomId, name="delete-role"):
    field: str  # a `GuildConfig` field name


class PostLobbyButton(CustomId, name="lobby"): ...


class TogglePingButton(CustomId, name="ping"): ...


class DeleteGuildDataButton(CustomId, name="erase-server"):
    confirmed: bool
