"""The record of a game: its owner, its deal, its log and its result."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import NamedTuple

from engine.deals import Deal, Solution
from engine.game import Action, Game, LossProof, PlayAction
from engine.grades import Difficulty, Grade
from engine.puzzles.search import append_guaranteed_win, is_lost

from .duels import DuelResult
from .modes import GameMode
from .rankings import SINGLE_DEAL_RANKING, ResultOperands
from .rating import RatingChange, RatingKind
from .standings import Standings

DM_GUILD_ID = 0  # the sentinel guild id of direct messages
NO_INTERACTION_ID = 0  # the sentinel interaction id of log entries that the bot generates


class MessageRef(NamedTuple):
    """A reference to a Discord message."""

    channel_id: int = 0
    message_id: int = 0
    is_ephemeral: bool = False


class LogEntry(NamedTuple):
    """An action in a game's log, with the interaction that caused it."""

    interaction_id: int
    action: Action | LossProof


class GameResult(NamedTuple):
    """The result of a finished game. It is computed once and never recomputed."""

    won: bool
    clean: bool
    move_count: int
    cleared_count: int
    points: int = 0

    @classmethod
    def from_game(cls, game: Game) -> GameResult:
        return cls(game.table.is_won, game.is_clean_win, game.move_count, game.table.cleared_count)

    @property
    def moves_to_win(self) -> int:
        return self.move_count if self.won else 0

    @property
    def sort_key(self) -> tuple[int, ...]:
        """The key that orders results on one deal; greater is better."""
        return SINGLE_DEAL_RANKING.get_sort_key(
            ResultOperands(self.won, self.clean, self.move_count, self.moves_to_win, self.cleared_count)
        )


NULL_MESSAGE_REF = MessageRef()


@dataclass(frozen=True)
class GameRecord:
    id: int
    player_id: int
    guild_id: int
    mode: GameMode
    day: date  # the date of the deal, which leaderboards use
    game: Game
    best_solution: Solution | None  # None until the deal is solved
    is_proven_winnable: bool  # known to be winnable when it was dealt
    grade: Grade | None = None
    deal_rating: int | None = None
    difficulty: Difficulty | None = None  # as requested by the player
    rating_kind: RatingKind | None = None  # the rating that the game affects, if any
    rating_change: RatingChange | None = None
    earns_points: bool = False
    streak: int = 0  # the player's streak if this game is won
    origin_id: int | None = None  # the id of the contest that supplied the deal
    closes_at: datetime | None = None  # the closing time of that contest
    duel_result: DuelResult | None = None  # set once the game's duel has an outcome
    is_tutorial: bool = False  # dealt before the player's first win
    ephemeral_override: bool | None = None  # None defers to the player's preferences
    board_ref: MessageRef = NULL_MESSAGE_REF
    log: tuple[LogEntry, ...] = ()
    result: GameResult | None = None
    weekly_standings: Standings | None = None  # displayed with a finished daily; not stored
    version: int = 0
    last_interaction_id: int = 0

    @classmethod
    def from_deal(
        cls, id: int, player_id: int, guild_id: int, mode: GameMode, day: date, deal: Deal
    ) -> GameRecord:
        game = Game.from_deck(deal.variant, deal.deck, deal.best.line)
        solution = None if deal.best.winnable is None else deal.best
        is_proven_winnable = bool(deal.best.winnable)
        return cls(
            id,
            player_id,
            guild_id,
            mode,
            day,
            game,
            solution,
            is_proven_winnable,
            deal.grade,
            deal.rating,
            last_interaction_id=id,
        )

    @property
    def deal(self) -> Deal:
        game = self.game
        return Deal(
            game.variant, game.table.deck, self.best_solution or Solution(), self.grade, self.deal_rating
        )

    @property
    def is_direct_message(self) -> bool:
        return self.guild_id == DM_GUILD_ID

    @property
    def contest_id(self) -> int:
        """The id of the deal's contest, which is this game's id if the deal originated in this game."""
        return self.origin_id or self.id

    @property
    def par(self) -> int | None:
        return self.best_solution.par if self.best_solution else None

    @property
    def opening_actions(self) -> tuple[PlayAction, ...]:
        """The moves that were applied automatically to start this game from a mid-game position."""
        return tuple(
            action
            for interaction_id, action in self.log
            if interaction_id == NO_INTERACTION_ID and isinstance(action, PlayAction)
        )

    @property
    def is_decided(self) -> bool:
        """Whether the game is won, or is a puzzle that can no longer be won."""
        return self.game.table.is_won or (self.mode.is_puzzle and is_lost(self.game))

    def is_secret(self, now: datetime) -> bool:
        return self.mode.is_secret(self.closes_at, now)

    def is_overdue(self, now: datetime) -> bool:
        return self.mode.is_single_attempt and not self.result and not self.is_secret(now)

    def has_interaction(self, interaction_id: int) -> bool:
        return any(entry.interaction_id == interaction_id for entry in self.log)

    def apply_action(self, action: Action | LossProof, interaction_id: int) -> GameRecord:
        if self.mode.is_puzzle and isinstance(action, PlayAction) and interaction_id != NO_INTERACTION_ID:
            action = PlayAction(append_guaranteed_win(self.game.table, action.moves))
        log = (*self.log, LogEntry(interaction_id, action))
        return replace(
            self,
            game=self.game.apply_action(action),
            log=log,
            last_interaction_id=max(interaction_id, self.last_interaction_id),
        )

    def apply_solution(self, solution: Solution) -> GameRecord:
        """Return a copy whose best solution is the shorter of `solution` and the player's winning line."""
        line = self.game.line
        if self.game.table.is_won and (solution.par is None or len(line) < solution.par):
            solution = Solution(winnable=True, line=line, exact=False)
        return replace(self, best_solution=solution)
