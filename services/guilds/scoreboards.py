"""The rules of the daily scoreboard: when it may be posted, and what it shows."""

from datetime import date, datetime

from data.store import DataStore
from domain.calendar import WEEK, get_oldest_open_day, get_week_start
from domain.game_record import GameRecord
from domain.scoreboards import UNREACHABLE_MESSAGE_ID, Scoreboard, ScoreboardContent
from locales import use_language
from locales.catalogues import DEFAULT_LANGUAGE_CODE

from ..context import RequestContext
from .language import get_guild_language


class ScoreboardService:
    def __init__(self, store: DataStore) -> None:
        self._store, self._scoreboards = store, store.scoreboards

    async def get_scoreboard(self, guild_id: int, day: date) -> Scoreboard | None:
        return await self._scoreboards.get_scoreboard(guild_id, day)

    async def list_game_scoreboards(self, record: GameRecord) -> list[Scoreboard]:
        return await self._scoreboards.list_game_scoreboards(record.id, record.day)

    async def list_due_scoreboards(self, now: datetime) -> list[Scoreboard]:
        return await self._scoreboards.list_due_scoreboards(get_oldest_open_day(now))

    async def is_public_finisher(self, context: RequestContext) -> bool:
        """Return whether the player of `context` has public boards, and is on the guild's leaderboards."""
        players = self._store.players
        is_private = (await players.get_preferences(context.player_id)).ephemeral_boards
        return not is_private and await players.is_listed(context.player_id, context.guild_id)

    async def claim_scoreboard(
        self, guild_id: int, day: date, channel_id: int, now: datetime
    ) -> Scoreboard | None:
        """Claim the scoreboard of `day` for `channel_id`. Return None if it is claimed or not permitted.

        A scoreboard is not claimed once the daily of `day` can no longer be started, to prevent a duplicate
        post.
        """
        config = await self._store.guilds.get_config(guild_id)
        if day != now.date() or config.is_scoreboard_disabled or not config.is_public_channel(channel_id):
            return None
        # The last scoreboard named the champions of the weeks before its own.
        last_posted_day = await self._scoreboards.get_last_posted_day(guild_id) or day - WEEK
        scoreboard = Scoreboard(guild_id, day, channel_id, now, get_week_start(last_posted_day))
        return scoreboard if await self._scoreboards.insert_claim(scoreboard) else None

    async def release_claim(self, scoreboard: Scoreboard) -> None:
        await self._scoreboards.delete_claim(scoreboard)

    async def build_content(self, scoreboard: Scoreboard) -> ScoreboardContent:
        store, guild_id, day = self._store, scoreboard.guild_id, scoreboard.day
        # Counted first, so that a result that arrives between the queries leaves the scoreboard due.
        result_count = await self._scoreboards.count_results(guild_id, day)
        config = await store.guilds.get_config(guild_id)
        with use_language(DEFAULT_LANGUAGE_CODE):  # so that the text doesn't depend on who finished last
            language = get_guild_language(config)
        return ScoreboardContent(
            day,
            await store.leaderboards.get_daily_standings(guild_id, day),
            await store.leaderboards.get_weekly_standings(config, day),
            await store.champions.list_champions_between(
                guild_id, scoreboard.first_champion_week, get_week_start(day) - WEEK
            ),
            language,
            result_count,
        )

    async def record_post(self, scoreboard: Scoreboard, message_id: int, checksum: int | None = None) -> None:
        await self._scoreboards.save_message(scoreboard, message_id, checksum)

    async def record_refresh(self, scoreboard: Scoreboard, content: ScoreboardContent, checksum: int) -> bool:
        """Record that the message shows `content`. Return False if another process edited it concurrently.

        `checksum` is the checksum of `content`.
        """
        return await self._scoreboards.save_refresh(scoreboard, checksum, content.result_count)

    async def record_check(self, scoreboard: Scoreboard, now: datetime) -> None:
        await self._scoreboards.save_check(scoreboard, get_oldest_open_day(now))

    async def abandon_message(self, scoreboard: Scoreboard) -> None:
        """Stop editing the message of `scoreboard`. The claim remains, to prevent a duplicate post."""
        await self._scoreboards.save_message(scoreboard, UNREACHABLE_MESSAGE_ID, None)
