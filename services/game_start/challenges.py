"""Challenge use cases: creation, joining, cancellation, settlement and announcement."""

import asyncio
from datetime import datetime
from typing import NamedTuple

from data.errors import ConflictError
from data.store import DataStore
from domain.adaptive_difficulty import DEFAULT_CHALLENGE_GRADE
from domain.contests import (
    EARLY_CLOSE_GRACE_PERIOD,
    SPHINX_PLAYER_ID,
    Challenge,
    Contest,
    can_ping_opponent,
    get_next_half_hour,
)
from domain.duels import DuelOutcome
from domain.game_record import DM_GUILD_ID, GameRecord, GameResult, MessageRef
from domain.guild_config import GuildConfig
from domain.standings import Standings
from domain.stats import HeadToHeadStats
from locales import _

from ..completion import GameCompletionService
from ..context import RequestContext
from ..errors import UserError
from ..rate_limits import RateLimiter
from ..retries import retry_on_conflict
from ..reviews import ReviewService
from .deal_options import DealOptions
from .deal_pool import DealPool, WaitCallback
from .games import GameStartService


class Opponent(NamedTuple):
    id: int
    display_name: str | None  # in the challenge's guild


class ChallengeScoreboard(NamedTuple):
    """The visible results of a settled challenge."""

    standings: Standings
    sphinx_result: GameResult | None = None
    head_to_head: HeadToHeadStats | None = None  # the host's; None if either side is hidden or deleted


def validate_opponent(context: RequestContext, opponent_id: int, *, is_bot: bool) -> None:
    """Raise `UserError` unless the requester may challenge the user `opponent_id`."""
    if context.guild_id == DM_GUILD_ID:
        raise UserError(_("Outside a server you face the Sphinx. Leave out `player`."))
    if is_bot or opponent_id == context.player_id:
        raise UserError(_("Choose another member, or leave out `player` to challenge everyone."))


class ChallengeService:
    def __init__(
        self,
        store: DataStore,
        deal_pool: DealPool,
        start_service: GameStartService,
        completion_service: GameCompletionService,
        review_service: ReviewService,
        rate_limiter: RateLimiter,
    ) -> None:
        self._store = store
        self._deal_pool = deal_pool
        self._start_service = start_service
        self._completion_service = completion_service
        self._review_service = review_service
        self._rate_limiter = rate_limiter
        # Without this lock, concurrently created challenges could exceed the opponent's ping limit.
        self._creation_lock = asyncio.Lock()

    async def create_challenge(
        self,
        context: RequestContext,
        opponent: Opponent | None,
        options: DealOptions,
        config: GuildConfig,
        on_wait: WaitCallback,
    ) -> int:
        """Create a challenge against `opponent`, or an open challenge if None, and return its id.

        The id is `context.interaction_id`. If the participants already have an unsettled challenge, return
        that challenge's id instead. `config` supplies the defaults for `options`. `on_wait` is called if the
        deal must be generated first.
        """
        if context.guild_id == DM_GUILD_ID:
            opponent = Opponent(SPHINX_PLAYER_ID, None)
        opponent_id, opponent_name = opponent or (None, None)
        repository, deal = self._store.challenges, None
        challenge = Challenge(
            context.interaction_id,
            context.guild_id,
            context.player_id,
            opponent_id,
            is_open_to_all=opponent is None,
            host_name=context.display_name,
            opponent_name=opponent_name,
        )
        variant, grade, *_rest = options.apply_defaults(config)
        assert variant

        async def get_or_create_challenge() -> int:
            nonlocal deal
            duplicate = await repository.find_open_duplicate(challenge)
            if duplicate and not await self._is_settled(duplicate.id, context.now):
                return duplicate.id
            if deal is None:
                self._rate_limiter.acquire_token(context.player_id)
                deal = await self._deal_pool.acquire_deal(
                    variant, grade or DEFAULT_CHALLENGE_GRADE, on_wait, context.player_id
                )
            contest = Contest.create_challenge(challenge.id, deal, context.now)
            async with self._creation_lock:
                should_ping = bool(opponent_id and await self._can_ping_opponent(context, opponent_id))
                await repository.add_challenge(challenge._replace(was_pinged=should_ping), contest)
            return challenge.id

        return await retry_on_conflict(get_or_create_challenge)

    async def get_rematch_options(
        self, context: RequestContext, challenge_id: int
    ) -> tuple[Opponent | None, DealOptions]:
        """Return the opponent and the deal options for a rematch of `challenge_id`."""
        challenge, contest = await self.refresh_challenge(challenge_id, context.now)
        _check_eligibility(context, challenge)
        opponent_id = challenge.get_opponent_id(context.player_id)
        if opponent_id is None and not challenge.is_open_to_all:
            raise UserError(_("Your rival no longer plays. Choose another with `/pyramid challenge`."))
        opponent = (
            None if opponent_id is None else Opponent(opponent_id, challenge.get_player_name(opponent_id))
        )
        return opponent, DealOptions(contest.deal.variant, contest.deal.grade)

    async def join_challenge(
        self, context: RequestContext, challenge: Challenge, contest: Contest
    ) -> GameRecord | None:
        """Start or resume the requester's attempt at `challenge`. Return None if it is settled."""
        if challenge.is_settled:
            return None
        _check_eligibility(context, challenge)
        if challenge.is_abandoned and not await self._store.games.find_attempt(
            context.player_id, challenge.id
        ):
            raise UserError(_("Its host has left, so this challenge takes no more players."))
        try:
            return (await self._start_service.enter_contest(context, contest)).record
        except ConflictError:
            if await self._is_settled(challenge.id, context.now):  # Raises UserError if it was deleted.
                return None
            raise

    async def close_challenge(self, context: RequestContext, challenge: Challenge) -> None:
        """Close `challenge` before its scheduled closing time.

        An open challenge with a running game closes after a grace period. For a duel, raise `UserError` if
        the requester has started it or a game is running.
        """
        repository = self._store.challenges
        if challenge.is_open_to_all:
            if context.player_id != challenge.host_id:
                raise UserError(_("Only its host can close this challenge."))
            if not await repository.cancel_challenge(challenge.id, context.now):
                await repository.set_closing_time(
                    challenge.id, get_next_half_hour(context.now + EARLY_CLOSE_GRACE_PERIOD)
                )
            return
        _check_eligibility(context, challenge)
        if await self._store.games.find_attempt(context.player_id, challenge.id):
            raise UserError(_("You have begun this duel, so you can't call it off."))
        outcome = DuelOutcome.WITHDRAWN if context.player_id == challenge.host_id else DuelOutcome.DECLINED
        if not await repository.cancel_challenge(challenge.id, context.now, outcome):
            raise UserError(_("The duel is under way. If you don't play, nobody wins it."))

    async def refresh_challenge(self, challenge_id: int, now: datetime) -> tuple[Challenge, Contest]:
        """Load `challenge_id` and its contest. Settle it first if it is complete or has closed by `now`."""
        challenge = await self._store.challenges.get_challenge(challenge_id)
        contest = await self._store.contests.get_contest(challenge_id)
        if not (challenge and contest):
            raise UserError(_("That challenge was deleted. Start another with `/pyramid challenge`."))
        if challenge.is_abandoned and not challenge.is_settled and contest.is_open(now):
            is_cancelled = await self._store.challenges.cancel_challenge(challenge_id, now)
            return await self.refresh_challenge(challenge_id, now) if is_cancelled else (challenge, contest)
        if challenge.is_settled or (challenge.is_open_to_all and contest.is_open(now)):
            return challenge, contest
        if not contest.is_open(now):
            await self._completion_service.close_overdue_games(now, contest.id)
        results = await self._get_duel_results(challenge)
        if contest.is_open(now) and not challenge.has_all_results(results):
            return challenge, contest
        if challenge.opponent_id == SPHINX_PLAYER_ID:
            results[SPHINX_PLAYER_ID] = await self._review_service.get_sphinx_result(contest)
        await self._store.challenges.settle_challenge(challenge.resolve_outcome(results), now)
        return await self.refresh_challenge(challenge_id, now)

    async def get_scoreboard(
        self, challenge: Challenge, contest: Contest, requester_id: int = 0
    ) -> ChallengeScoreboard:
        """Return the results of the settled `challenge` that `requester_id` may see."""
        guild_id, host_id, opponent_id = challenge.guild_id, challenge.host_id, challenge.opponent_id
        is_against_sphinx = opponent_id == SPHINX_PLAYER_ID
        if is_against_sphinx and host_id:
            requester_id = host_id  # Anyone who can see this challenge already knows its host.
        standings = await self._store.leaderboards.get_contest_standings(
            guild_id, challenge.message_ref.channel_id, contest.id, requester_id, include_practice=False
        )
        sphinx_result = await self._review_service.get_sphinx_result(contest) if is_against_sphinx else None
        has_hidden_player = not sphinx_result and standings.player_count < len(challenge.participant_ids)
        if not (host_id and challenge.get_duel_result(host_id)) or opponent_id is None or has_hidden_player:
            return ChallengeScoreboard(standings, sphinx_result)
        head_to_head = await self._store.challenges.get_head_to_head(host_id, guild_id, opponent_id)
        return ChallengeScoreboard(standings, sphinx_result, head_to_head)

    async def get_player_result(self, challenge: Challenge, player_id: int) -> GameResult | None:
        record = await self._store.games.find_attempt(player_id, challenge.id)
        return record.result if record else None

    async def is_only_finisher(self, challenge: Challenge, player_id: int) -> bool:
        """Return whether `player_id` is the only player with a result in the duel `challenge`."""
        results = await self._get_duel_results(challenge)
        return bool(challenge.get_opponent_id(player_id)) and results.keys() == {player_id}

    async def count_finished_attempts(self, challenge: Challenge) -> int:
        """Count the listed players who have finished `challenge`. Return 0 for a duel."""
        return (
            await self._store.challenges.count_finished_attempts(challenge) if challenge.is_open_to_all else 0
        )

    async def update_message_ref(
        self, challenge_id: int, message_ref: MessageRef, *, bot_is_member: bool
    ) -> None:
        await self._store.challenges.update_message_ref(
            challenge_id, message_ref, bot_is_member=bot_is_member
        )

    async def list_due_challenge_ids(self, now: datetime) -> list[int]:
        """Return the ids of the unannounced challenges whose result is due at `now`."""
        unannounced = await self._store.challenges.list_unannounced_challenges()
        return [progress.challenge.id for progress in unannounced if progress.is_result_due(now)]

    async def claim_announcement(self, challenge_id: int) -> bool:
        """Mark `challenge_id` as announced. Return True only to the first caller, across all processes."""
        return await self._store.challenges.set_announced_flag(challenge_id, True)

    async def release_announcement(self, challenge_id: int) -> None:
        """Release the claim on `challenge_id` after a failed post, so that the scheduled job retries it."""
        await self._store.challenges.set_announced_flag(challenge_id, False)

    async def list_ping_recipients(
        self, challenge: Challenge, scoreboard: ChallengeScoreboard, requester_id: int
    ) -> list[int]:
        """Return the ids of the players to ping about the result of the duel `challenge`.

        `requester_id` and players who disabled pings are excluded. If the duel was declined, the host is
        pinged. Otherwise only the players on `scoreboard` are pinged, so that no hidden player's result is
        revealed.
        """
        if challenge.is_open_to_all:
            return []
        if challenge.outcome is DuelOutcome.DECLINED and challenge.host_id:
            player_ids = [challenge.host_id]
        else:
            player_ids = [row.player_id for row in scoreboard.standings.rows]
        return [
            player_id
            for player_id in player_ids
            if player_id != requester_id and await self._has_pings_enabled(player_id)
        ]

    async def _has_pings_enabled(self, player_id: int) -> bool:
        return (await self._store.players.get_preferences(player_id)).challenge_pings

    async def _can_ping_opponent(self, context: RequestContext, opponent_id: int) -> bool:
        if not await self._has_pings_enabled(opponent_id):
            return False
        pinging_host_ids = await self._store.challenges.list_pinging_host_ids(opponent_id, context.today)
        return can_ping_opponent(context.player_id, pinging_host_ids)

    async def _is_settled(self, challenge_id: int, now: datetime) -> bool:
        challenge, _contest = await self.refresh_challenge(challenge_id, now)
        return challenge.is_settled

    async def _get_duel_results(self, challenge: Challenge) -> dict[int, GameResult]:
        return {
            player_id: result
            for player_id in challenge.participant_ids
            if (result := await self.get_player_result(challenge, player_id))
        }


def _check_eligibility(context: RequestContext, challenge: Challenge) -> None:
    if not challenge.is_eligible_player(context.player_id):
        raise UserError(_("This challenge is between two others. Start your own with `/pyramid challenge`."))
