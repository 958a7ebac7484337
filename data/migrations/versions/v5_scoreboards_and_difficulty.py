"""Format 5: scoreboards, adaptive difficulty, two-day streaks, challengers' names and deletion records."""

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    _create_guild_deletions()
    _add_excluded_from_records()
    _add_challenge_message_columns()
    _create_scoreboards()
    _extend_running_streaks()
    _create_adaptive_games_index()
    _store_implied_guild_variants()


def _create_guild_deletions() -> None:
    op.create_table(
        "guild_deletions",
        sa.Column(
            "id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True, autoincrement=False
        ),
        sa.Column("last_daily_game_id", sa.BigInteger, nullable=False),
        sa.Column("last_daily_day", sa.Date, nullable=False),
    )


def _create_scoreboards() -> None:
    op.add_column(
        "servers", sa.Column("scoreboard_disabled", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_table(
        "scoreboards",
        sa.Column("server_id", sa.BigInteger, primary_key=True),
        sa.Column("day", sa.Date, primary_key=True),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("claimed_at", sa.BigInteger, nullable=False),
        sa.Column("first_champion_week", sa.Date, nullable=False),
        sa.Column("message_id", sa.BigInteger),
        sa.Column("checksum", sa.BigInteger),
        sa.Column("result_count", sa.Integer),
        sa.Column("checked_on", sa.Date),
    )


def _add_excluded_from_records() -> None:
    column = sa.Column("excluded_from_records", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("challenges", column)


def _add_challenge_message_columns() -> None:
    op.add_column("challenges", sa.Column("host_name", sa.Text))
    op.add_column("challenges", sa.Column("rival_name", sa.Text))
    op.add_column(
        "challenges", sa.Column("bot_is_member", sa.Boolean, nullable=False, server_default=sa.true())
    )


def _extend_running_streaks() -> None:
    """Extend the streak of each running daily whose player won the daily two days earlier.

    A daily's `origin_id` is the ordinal of its date.
    """
    op.execute(
        """
        UPDATE games SET streak = 1 + COALESCE((
            SELECT win.streak FROM games AS win
            WHERE win.player_id = games.player_id AND win.kind = 'daily' AND win.won
                AND win.origin_id = games.origin_id - 2
        ), 0)
        WHERE kind = 'daily' AND won IS NULL AND streak = 1
        """
    )


def _create_adaptive_games_index() -> None:
    where = sa.text("kind = 'ranked' AND difficulty IS NULL AND grade IS NOT NULL AND won IS NOT NULL")
    op.create_index(
        "adaptive_games", "games", ["player_id", "variant", "id"], sqlite_where=where, postgresql_where=where
    )


def _store_implied_guild_variants() -> None:
    """Set the variant to `three-pass` for each guild that has a default difficulty but no variant.

    Up to database format 4, setting a difficulty implied this variant.
    """
    op.execute("UPDATE servers SET variant = 'three-pass' WHERE variant IS NULL AND grade IS NOT NULL")
