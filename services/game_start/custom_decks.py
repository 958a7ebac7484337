"""Custom decks. Practice has free hints, so a deck that resembles a competitive deal in play is rejected."""

from data.repositories.contests import ContestRepository
from data.repositories.games import GameRepository
from engine.cards import Deck
from engine.deals import Deal
from engine.decks.similarity import is_similar_deck
from engine.decks.text import InvalidDeckError, parse_cards, parse_deck
from engine.variants import Variant
from locales import _

from ..context import RequestContext
from ..errors import UserError
from ..rate_limits import RateLimiter
from ..workers.pool import JobPriority, WorkerPool
from .deck_errors import format_deck_error

MAX_COMPARED_DECKS = 1000  # applies separately to other players' running games and to open contests
MAX_INLINE_COMPARISONS = 10  # comparing this many decks is faster than dispatching a worker job


class CustomDeckService:
    def __init__(
        self,
        games: GameRepository,
        contests: ContestRepository,
        worker_pool: WorkerPool,
        rate_limiter: RateLimiter,
    ) -> None:
        self._games = games
        self._contests = contests
        self._worker_pool = worker_pool
        self._rate_limiter = rate_limiter

    async def parse_custom_deal(self, context: RequestContext, text: str, variant: Variant) -> Deal:
        """Parse `text` as a deal of `variant`. Raise `UserError` if it is invalid or copies a live deal."""
        try:
            deck = parse_deck(text, variant)
        except InvalidDeckError as error:
            # The token has no backtick, so inline code escapes it. A code block would not wrap.
            raise UserError(
                _("I can't deal that deck.") + "\n" + format_deck_error(error, quote="`")
            ) from None
        player_id = context.player_id
        self._rate_limiter.acquire_token(player_id)
        active_decks = await self._games.list_competitive_decks(player_id, MAX_COMPARED_DECKS)
        active_decks |= await self._contests.list_open_decks(context.now, player_id, MAX_COMPARED_DECKS)
        if len(active_decks) <= MAX_INLINE_COMPARISONS:
            is_copy = _is_similar_to_any(deck, active_decks)
        else:
            is_copy = await self._worker_pool.run_job(
                _is_similar_to_any, deck, active_decks, priority=JobPriority.HIGH, player_id=player_id
            )
        if is_copy:
            raise UserError(
                _("That deck is too like a deal that is still being played. Practise it once that is over.")
            )
        return Deal(variant, deck)


def _is_similar_to_any(deck: Deck, active_decks: set[tuple[Variant, str]]) -> bool:
    return any(
        is_similar_deck(deck, parse_cards(other_deck), variant) for variant, other_deck in active_decks
    )
