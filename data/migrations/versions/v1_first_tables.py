"""Format 1: the initial schema."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

PRIMARY_KEY_TYPE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "dailies",
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("deck", sa.Text(), nullable=False),
        sa.Column("best", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("day"),
    )
    op.create_table(
        "daily_markers",
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("day", "player_id"),
    )
    op.create_table(
        "games",
        sa.Column("id", PRIMARY_KEY_TYPE, autoincrement=False, nullable=False),
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.Column("server_id", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("variant", sa.Text(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("proven", sa.Boolean(), nullable=False),
        sa.Column("earns_points", sa.Boolean(), nullable=False),
        sa.Column("streak", sa.Integer(), nullable=False),
        sa.Column("origin_id", sa.BigInteger()),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("last_tap", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("message_id", sa.BigInteger(), nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("won", sa.Boolean()),
        sa.Column("clean", sa.Boolean()),
        sa.Column("moves", sa.Integer()),
        sa.Column("score", sa.Integer()),
        sa.Column("deck", sa.Text(), nullable=False),
        sa.Column("best", sa.Text()),
        sa.Column("log", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(
        "games_of_deal",
        "games",
        ["origin_id"],
        sqlite_where=sa.text("origin_id IS NOT NULL"),
        postgresql_where=sa.text("origin_id IS NOT NULL"),
    )
    op.create_index("games_of_player", "games", ["player_id", "day"])
    op.create_index(
        "games_without_par",
        "games",
        ["id"],
        sqlite_where=sa.text("best IS NULL AND won IS NOT NULL"),
        postgresql_where=sa.text("best IS NULL AND won IS NOT NULL"),
    )
    op.create_index(
        "one_daily_attempt",
        "games",
        ["player_id", "day"],
        unique=True,
        sqlite_where=sa.text("kind = 'daily'"),
        postgresql_where=sa.text("kind = 'daily'"),
    )
    op.create_index(
        "one_running_game",
        "games",
        ["player_id", "server_id", "kind"],
        unique=True,
        sqlite_where=sa.text("won IS NULL AND kind != 'daily'"),
        postgresql_where=sa.text("won IS NULL AND kind != 'daily'"),
    )
    op.create_index(
        "running_dailies",
        "games",
        ["day"],
        sqlite_where=sa.text("won IS NULL AND kind = 'daily'"),
        postgresql_where=sa.text("won IS NULL AND kind = 'daily'"),
    )
    op.create_table(
        "members",
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.Column("server_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("player_id", "server_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "players",
        sa.Column("id", PRIMARY_KEY_TYPE, autoincrement=False, nullable=False),
        sa.Column("theme", sa.Text()),
        sa.Column("four_colour", sa.Boolean(), nullable=False),
        sa.Column("high_contrast", sa.Boolean(), nullable=False),
        sa.Column("quick_pairs", sa.Boolean(), nullable=False),
        sa.Column("private_boards", sa.Boolean(), nullable=False),
        sa.Column("text_board", sa.Boolean(), nullable=False),
        sa.Column("hidden", sa.Boolean(), nullable=False),
        sa.Column("newcomer", sa.Boolean(), nullable=False),
        sa.Column("offer_quick_pairs", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "ready_deals",
        sa.Column("shelf", sa.Text(), nullable=False),
        sa.Column("deck", sa.Text(), nullable=False),
        sa.Column("best", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("shelf", "deck"),
    )
    op.create_table(
        "removals",
        sa.Column("server_id", sa.BigInteger(), nullable=False),
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("server_id", "player_id"),
    )
    op.create_table(
        "servers",
        sa.Column("id", PRIMARY_KEY_TYPE, autoincrement=False, nullable=False),
        sa.Column("season", sa.Integer(), server_default="0", nullable=False),
        sa.Column("season_day", sa.Date()),
        sa.Column("recap_channel_id", sa.BigInteger()),
        sa.Column("recap_day", sa.Date()),
        sa.Column("recap_claimed_at", sa.BigInteger()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "synced_commands",
        sa.Column("application_id", PRIMARY_KEY_TYPE, autoincrement=False, nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("application_id"),
    )
    op.create_table(
        "results",
        sa.Column("server_id", sa.BigInteger(), nullable=False),
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.Column("game_id", sa.BigInteger(), nullable=False),
        sa.Column("season", sa.Integer()),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("variant", sa.Text(), nullable=False),
        sa.Column("daily", sa.Boolean(), nullable=False),
        sa.Column("points", sa.Integer()),
        sa.Column("won", sa.Boolean()),
        sa.Column("clean", sa.Boolean()),
        sa.Column("moves", sa.Integer()),
        sa.Column("score", sa.Integer()),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("server_id", "player_id", "game_id"),
        sqlite_with_rowid=False,
    )
    op.create_index("daily_results", "results", ["server_id", "daily", "day", "won"])
    op.create_index("results_of_game", "results", ["game_id"])
