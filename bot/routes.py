"""The route table, which maps each custom id type to its handler."""

from typing import NamedTuple

from .handlers import help
from .handlers.admin import AdminHandler
from .handlers.best_line import BestLineHandler
from .handlers.board import BOARD_BUTTON_CLASSES, BoardHandler
from .handlers.challenges import ChallengeHandler
from .handlers.dailies import DailyHandler
from .handlers.leaderboard import LeaderboardHandler
from .handlers.ping_role import PingRoleHandler
from .handlers.play import PlayHandler
from .handlers.preferences import PreferencesHandler
from .handlers.puzzles import PuzzleHandler
from .handlers.reviews import ReviewHandler
from .handlers.sharing import ShareHandler
from .handlers.stats import StatsHandler
from .handlers.user_data import UserDataHandler
from .router import RouteTable
from .ui import custom_ids


class HandlerRegistry(NamedTuple):
    board: BoardHandler
    play: PlayHandler
    dailies: DailyHandler
    challenges: ChallengeHandler
    reviews: ReviewHandler
    best_lines: BestLineHandler
    sharing: ShareHandler
    puzzles: PuzzleHandler
    leaderboard: LeaderboardHandler
    stats: StatsHandler
    preferences: PreferencesHandler
    user_data: UserDataHandler
    admin: AdminHandler
    ping_role: PingRoleHandler

    @property
    def routes(self) -> RouteTable:
        return {
            **dict.fromkeys(BOARD_BUTTON_CLASSES, self.board.handle_tap),
            custom_ids.StartGameButton: self.play.handle_play_button,
            custom_ids.NewGameButton: self.play.start_new_game,
            custom_ids.StartOwnGameButton: self.play.start_own_game,
            custom_ids.ResumeGameButton: self.play.resume_game,
            custom_ids.ReplaceGameButton: self.play.replace_game,
            custom_ids.ReplaceWithDeckButton: self.play.replace_with_custom_deck,
            custom_ids.PracticeDealButton: self.play.start_practice_deal,
            custom_ids.PlayDailyButton: self.dailies.play_daily,
            custom_ids.JoinChallengeButton: self.challenges.join_challenge,
            custom_ids.CloseChallengeButton: self.challenges.close_challenge,
            custom_ids.RematchButton: self.challenges.create_rematch,
            custom_ids.ReviewGameButton: self.reviews.show_game_review,
            custom_ids.ReviewAttemptButton: self.reviews.show_attempt_review,
            custom_ids.ReviewPageControl: self.reviews.show_page,
            custom_ids.BestLineButton: self.best_lines.show_step,
            custom_ids.ReviewLineButton: self.best_lines.show_step,
            custom_ids.ShareReplayButton: self.sharing.share_replay,
            custom_ids.ShareResultButton: self.sharing.share_result,
            custom_ids.DealStandingsButton: self.sharing.show_deal_standings,
            custom_ids.NextPuzzleButton: self.puzzles.start_next_puzzle,
            custom_ids.RetryPuzzleButton: self.puzzles.retry_puzzle,
            custom_ids.SharePuzzleButton: self.puzzles.share_puzzle,
            custom_ids.StartSharedPuzzleButton: self.puzzles.start_shared_puzzle,
            custom_ids.LeaderboardControl: self.leaderboard.browse_leaderboard,
            custom_ids.OpenLeaderboardButton: self.leaderboard.open_leaderboard,
            custom_ids.WeeklyStandingsButton: self.leaderboard.show_weekly_standings,
            custom_ids.HelpTopicSelect: help.select_topic,
            custom_ids.HelpPageButton: help.show_page,
            custom_ids.OpenHelpButton: help.open_help,
            custom_ids.OpenSettingsButton: self.preferences.show_preferences,
            custom_ids.PreferenceToggleButton: self.preferences.set_preference,
            custom_ids.ThemeSelect: self.preferences.select_theme,
            custom_ids.LanguageSelect: self.preferences.select_language,
            custom_ids.OpenUserDataButton: self.user_data.show_overview,
            custom_ids.ExportUserDataButton: self.user_data.export_user_data,
            custom_ids.RequestDeleteUserDataButton: self.user_data.confirm_deletion,
            custom_ids.DeleteUserDataButton: self.user_data.delete_user_data,
            custom_ids.NewSeasonButton: self.admin.start_new_season,
            custom_ids.GuildConfigControl: self.admin.handle_config,
            custom_ids.RoleToggleButton: self.admin.set_role_enabled,
            custom_ids.RequestRoleDeletionButton: self.admin.confirm_role_deletion,
            custom_ids.PostLobbyButton: self.admin.post_lobby,
            custom_ids.DeleteGuildDataButton: self.admin.delete_guild_data,
            custom_ids.TogglePingButton: self.ping_role.toggle_ping_role,
        }
