"""An in-process cache of active games. The database guards every write, so a stale entry is harmless."""

from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import date
from enum import Enum, auto
from typing import NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache

from data.errors import ConflictError
from data.repositories.games import GameRepository
from data.repositories.players import PlayerRepository
from domain.calendar import DAY
from domain.game_record import GameRecord, MessageRef
from domain.preferences import Preferences
from domain.scoring_status import ScoringStatus, get_scoring_status
from engine.grades import Grade
from locales import _

from .context import RequestContext, check_owner
from .errors import UserError
from .locks import KeyedLock
from .retries import retry_on_conflict

MAX_CACHED_GAMES = 2000
MAX_CACHED_FINISHED_GAMES = 50  # A finished game stays cached briefly, for its review.


class ConfirmationPrompt(Enum):
    GIVE_UP = auto()
    HINT = auto()
    UNDO = auto()


class InputState(NamedTuple):
    """The player's incomplete input on a board. It is not persisted, so a restart resets it."""

    selected_position: int | None = None
    mismatched_position: int | None = None  # the previous selection, if the two ranks don't sum to 13
    prompt: ConfirmationPrompt | None = None


@dataclass
class CachedGame:
    """A cache entry: a game's record, and the data about its player that the board displays."""

    game_id: int
    loaded_record: GameRecord | None = None
    preferences: Preferences = field(default_factory=Preferences)
    player_name: str | None = None  # the display name in the game's guild
    is_listed: bool = True  # whether the player appears on the leaderboards of the game's guild
    has_finished_variant: bool = True  # whether the player has finished a game of this variant
    last_daily_date: date | None = None  # of the player's last used attempt; loaded when the game ends
    is_streak_at_stake: bool = False  # whether the game is a lost daily that its player's streak survives
    next_grade: Grade | None = None  # of a new game, if its difficulty is adaptive; set when the game ends
    input_state: InputState = field(default_factory=InputState)

    @property
    def record(self) -> GameRecord:
        if self.loaded_record is None:
            raise UserError(_("That game was deleted. Start a new one with `/pyramid play`."))
        return self.loaded_record

    @property
    def scoring_status(self) -> ScoringStatus:
        return get_scoring_status(self.record, is_listed=self.is_listed)


class GameCache:
    def __init__(self, games: GameRepository, players: PlayerRepository) -> None:
        self._games, self._players = games, players
        self._game_locks = KeyedLock[int]()
        # Every live entry, so that one that is evicted while in use is reused instead of duplicated.
        self._entries = WeakValueDictionary[int, CachedGame]()
        # The strong references that keep idle entries alive.
        self._recent_games = LRUCache[int, CachedGame](MAX_CACHED_GAMES)
        self._finished_games = deque[CachedGame](maxlen=MAX_CACHED_FINISHED_GAMES)

    async def update_game(
        self, game_id: int, apply_update: Callable[[CachedGame], Awaitable[GameRecord]]
    ) -> CachedGame:
        """Call `apply_update` under the lock for `game_id`, and cache the record that it returns.

        If `apply_update` raises `ConflictError`, the cache entry was stale: reload the game and retry.
        """
        cached_game = self._get_or_create_entry(game_id)

        async def reload_and_apply() -> GameRecord:
            await self._load_entry(cached_game)
            return await apply_update(cached_game)

        async with self._game_locks[game_id]:
            try:
                cached_game.loaded_record = await (
                    apply_update(cached_game) if cached_game.loaded_record else reload_and_apply()
                )
            except ConflictError:
                cached_game.loaded_record = await retry_on_conflict(reload_and_apply)
            if cached_game.record.result and game_id in self._recent_games:
                self._finished_games.append(self._recent_games.pop(game_id))
        return cached_game

    async def get_current_record(self, game_id: int) -> GameRecord:
        """Return the record of `game_id`, after verifying its version against the database."""
        cached_game = await self.update_game(game_id, lambda entry: self._games.verify_version(entry.record))
        return cached_game.record

    async def get_owned_record(self, context: RequestContext, game_id: int) -> GameRecord:
        """Return the current record of `game_id`. Raise `NotOwnerError` if it is another player's game."""
        record = await self.get_current_record(game_id)
        check_owner(context, record)
        return record

    async def save_board_ref(
        self, game_id: int, board_ref: MessageRef, interaction_id: int, ephemeral_override: bool | None
    ) -> MessageRef | None:
        """Store `board_ref` as the board of `game_id`, and return the reference that it replaces.

        Return None, without writing, if `board_ref` or a newer message is already stored. This happens if a
        tap or a newer board is committed before the request that sent `board_ref` returns. `interaction_id`
        is the interaction that sent the board, and `ephemeral_override` is the player's explicit choice of
        visibility.
        """
        replaced_ref = None

        async def replace_older_ref(cached_game: CachedGame) -> GameRecord:
            nonlocal replaced_ref
            record = cached_game.record
            if record.board_ref.message_id >= board_ref.message_id:
                return record
            saved = await self._games.update_board_ref(record, board_ref, interaction_id, ephemeral_override)
            replaced_ref = record.board_ref
            return saved

        await self.update_game(game_id, replace_older_ref)
        return replaced_ref

    async def cache_game(self, record: GameRecord, preferences: Preferences) -> CachedGame:
        """Cache the newly loaded `record` and `preferences`, unless a newer version is already cached."""
        cached_game = self._get_or_create_entry(record.id)
        async with self._game_locks[record.id]:
            if cached_game.loaded_record is None or cached_game.loaded_record.version <= record.version:
                await self._populate_entry(cached_game, record, preferences)
        return cached_game

    def evict_player_games(self, player_id: int) -> None:
        self._finished_games.clear()
        # Iterating over the values of `_recent_games` would mark each one as recently used.
        for game_id, cached_game in list(self._entries.items()):
            if cached_game.loaded_record and cached_game.loaded_record.player_id == player_id:
                self._recent_games.pop(game_id, None)

    async def load_daily_status(self, cached_game: CachedGame, record: GameRecord) -> None:
        """Load the player's daily status into `cached_game`, for the board of the finished `record`."""
        cached_game.last_daily_date = await self._games.get_last_daily_date(record.player_id)
        if record.mode.is_daily and not record.game.table.is_won:
            streak = await self._games.get_streak_before(record.player_id, record.day + DAY)
            cached_game.is_streak_at_stake = streak > 0

    def _get_or_create_entry(self, game_id: int) -> CachedGame:
        cached_game = self._entries.get(game_id) or self._entries.setdefault(game_id, CachedGame(game_id))
        self._recent_games[game_id] = cached_game
        return cached_game

    async def _load_entry(self, cached_game: CachedGame) -> None:
        if record := await self._games.get_game(cached_game.game_id):
            preferences = await self._players.get_preferences(record.player_id)
            await self._populate_entry(cached_game, record, preferences)
        else:
            cached_game.loaded_record = None

    async def _populate_entry(
        self, cached_game: CachedGame, record: GameRecord, preferences: Preferences
    ) -> None:
        is_listed = await self._players.is_listed(record.player_id, record.guild_id)
        cached_game.player_name = await self._players.get_name(record.player_id, record.guild_id)
        if record.result:
            await self.load_daily_status(cached_game, record)
        cached_game.has_finished_variant = await self._games.has_finished_variant(record)
        cached_game.loaded_record = record
        cached_game.preferences = preferences
        cached_game.is_listed = is_listed
