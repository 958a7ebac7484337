"""The options of a request for a deal."""

from typing import NamedTuple

from domain.game_record import GameRecord
from domain.guild_config import GuildConfig
from engine.grades import RATED, Difficulty, get_difficulties
from engine.variants import DAILY_VARIANT, DEFAULT_VARIANT, Variant
from locales import _
from renderer.text.names import get_grade_name, get_variant_name

from ..errors import UserError


class DealOptions(NamedTuple):
    """The constraints on a requested deal. A field that is None is unconstrained."""

    variant: Variant | None = None
    grade: Difficulty | None = None
    is_proven_winnable: bool | None = None
    excludes_practice: bool = False  # if True, a practice game doesn't satisfy the request

    @classmethod
    def from_game_record(cls, record: GameRecord) -> DealOptions:
        """Return the options that `record` was requested with.

        For a practice game, return options for a ranked game of the same variant.
        """
        variant = record.game.variant
        if record.mode.is_single_attempt:
            return cls()
        if not record.mode.counts_in_stats:
            return cls(variant, excludes_practice=True)
        difficulty = record.difficulty if record.difficulty in get_difficulties(variant) else None
        return cls(variant, difficulty, record.is_proven_winnable)

    def validate_options(self, config: GuildConfig) -> DealOptions:
        """Return these options with the variant that `grade` applies to under `config`.

        Raise `UserError` if they conflict.
        """
        if not self.grade:
            return self
        if self.is_proven_winnable is False:
            raise UserError(_("A plain shuffle has no difficulty. Leave out `deals: any` or `difficulty`."))
        variant = self._resolve_variant(config)
        if self.grade not in get_difficulties(variant):
            raise UserError(
                _(
                    "**{variant}** has no deals of difficulty **{grade}**. It has: {grades}.",
                    variant=get_variant_name(variant),
                    grade=get_grade_name(self.grade),
                    grades=", ".join(map(get_grade_name, get_difficulties(variant))),
                )
            )
        return self._replace(variant=variant)

    def apply_defaults(self, config: GuildConfig) -> DealOptions:
        """Fill the unset options from `config`. Only `grade` may remain None, if it has no default."""
        variant = self._resolve_variant(config)
        is_proven = self.is_proven_winnable is not False
        default_grade = config.get_default_difficulty(variant) if is_proven else None
        return DealOptions(variant, self.grade or default_grade, is_proven, excludes_practice=True)

    def is_satisfied_by(self, record: GameRecord) -> bool:
        requires_ranked_game = (
            self.excludes_practice or self.grade is not None or self.is_proven_winnable is not None
        )
        return (
            (record.mode.counts_in_stats or not requires_ranked_game)
            and self.variant in (None, record.game.variant)
            and self.grade in (None, RATED if record.rating_kind else record.grade)
            and self.is_proven_winnable in (None, record.is_proven_winnable)
        )

    def _resolve_variant(self, config: GuildConfig) -> Variant:
        """Return `self.variant`, or the default variant under `config` if it is unset.

        For a rated game the default is usually `DAILY_VARIANT`, because only that variant has rated deals.
        """
        if self.grade is RATED:
            return self.variant or DAILY_VARIANT
        is_rated = not self.grade and config.difficulty is RATED
        return self.variant or config.variant or (DAILY_VARIANT if is_rated else DEFAULT_VARIANT)
