"""Format 2: grades, per-game points, contests, challenges, champions and guild configuration."""

from datetime import UTC, datetime, time, timedelta
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"

PRIMARY_KEY_TYPE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
DAILY_OPEN_DURATION = timedelta(hours=25)


def upgrade() -> None:
    _add_columns()
    _add_tables()
    _migrate_dailies()
    for index in ("one_running_game", "running_dailies", "games_of_deal"):
        op.drop_index(index, "games")
    _backfill_columns()
    _add_indexes()
    op.drop_table("dailies")
    op.drop_table("synced_commands")
    op.execute("DELETE FROM ready_deals")  # they have no grade


def _add_columns() -> None:
    columns_by_table: dict[str, dict[str, Any]] = {
        "games": dict.fromkeys(("points", "cleared", "bonus", "pace"), sa.Integer)
        | {"grade": sa.Text, "chose_private": sa.Boolean, "review": sa.Text},
        "results": {"grade": sa.Text},
        "players": {"language": sa.Text},
        "members": {"played_on": sa.Date},
        "servers": {
            **dict.fromkeys(
                ("public_channels", "variant", "grade", "language", "locale", "trouble"), sa.Text
            ),
            **dict.fromkeys(("ping_role_id", "champion_role_id"), sa.BigInteger),
            **dict.fromkeys(("trouble_day", "crowned_week"), sa.Date),
        },
    }
    for table, columns in columns_by_table.items():
        for name, column_type in columns.items():
            op.add_column(table, sa.Column(name, column_type))
    op.add_column("games", sa.Column("teaches", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column(
        "players", sa.Column("challenge_pings", sa.Boolean, nullable=False, server_default=sa.true())
    )
    op.add_column("servers", sa.Column("recap_hour", sa.Integer, nullable=False, server_default="1"))


def _build_required_columns(column_type: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, column_type, nullable=False, autoincrement=False) for name in names]


def _add_tables() -> None:
    op.create_table(
        "champions",
        *_build_required_columns(sa.BigInteger, "server_id", "player_id"),
        *_build_required_columns(sa.Date, "week"),
        *_build_required_columns(sa.Integer, "points"),
        sa.PrimaryKeyConstraint("server_id", "week", "player_id"),
    )
    op.create_table(
        "role_holders",
        *_build_required_columns(sa.BigInteger, "server_id", "role_id", "player_id"),
        sa.PrimaryKeyConstraint("server_id", "role_id", "player_id"),
    )
    op.create_table(
        "challenges",
        *_build_required_columns(PRIMARY_KEY_TYPE, "id"),
        *_build_required_columns(sa.BigInteger, "server_id", "channel_id", "message_id"),
        *_build_required_columns(sa.Boolean, "open_to_all", "private", "pinged", "settled", "announced"),
        sa.Column("host_id", sa.BigInteger),
        sa.Column("rival_id", sa.BigInteger),
        sa.Column("outcome", sa.Text),
        sa.Column("pairing", sa.Text),
        sa.PrimaryKeyConstraint("id"),
    )


def _migrate_dailies() -> None:
    contests = op.create_table(
        "contests",
        *_build_required_columns(PRIMARY_KEY_TYPE, "id"),
        *_build_required_columns(sa.Text, "kind", "variant", "deck", "best"),
        *_build_required_columns(sa.Date, "day"),
        *_build_required_columns(sa.BigInteger, "closes_at"),
        sa.Column("grade", sa.Text),
        sa.PrimaryKeyConstraint("id"),
    )
    execute = op.get_bind().execute
    dailies = execute(sa.text("SELECT day, deck, best FROM dailies").columns(day=sa.Date)).all()
    rows = [
        {
            "id": day.toordinal(),
            "kind": "daily",
            "variant": "three-pass",
            "deck": deck,
            "best": best,
            "day": day,
        }
        | {"closes_at": int((datetime.combine(day, time(), UTC) + DAILY_OPEN_DURATION).timestamp())}
        for day, deck, best in dailies
    ]
    op.bulk_insert(contests, rows)

    marker_rows = execute(sa.text("SELECT day, player_id FROM daily_markers").columns(day=sa.Date)).all()
    op.drop_table("daily_markers")
    markers = op.create_table(
        "daily_markers",
        *_build_required_columns(sa.Date, "day"),
        *_build_required_columns(sa.BigInteger, "player_id", "subject_id"),
        *_build_required_columns(sa.Integer, "games"),
        sa.PrimaryKeyConstraint("day", "player_id", "subject_id"),
    )
    op.bulk_insert(
        markers,
        [
            {"day": day, "player_id": player_id, "subject_id": day.toordinal(), "games": 1}
            for day, player_id in marker_rows
        ],
    )


def _backfill_columns() -> None:
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    ordinal = (
        "CAST(julianday(day) - julianday('0001-01-01') AS INTEGER)"
        if is_sqlite
        else "day - DATE '0001-01-01'"
    )
    op.execute(f"""
        UPDATE games SET
            points = CASE WHEN won IS NULL THEN NULL WHEN earns_points THEN score ELSE 0 END,
            origin_id = CASE WHEN kind = 'daily' THEN {ordinal} + 1 ELSE origin_id END
    """)
    op.execute("""
        UPDATE games SET
            teaches = player_id NOT IN (SELECT id FROM players WHERE NOT newcomer),
            chose_private = CASE
                WHEN private AND player_id NOT IN (SELECT id FROM players WHERE private_boards) THEN private
            END
        WHERE won IS NULL
    """)
    op.execute("""
        UPDATE members SET played_on = (
            SELECT max(day) FROM results
            WHERE results.server_id = members.server_id AND results.player_id = members.player_id
        )
    """)
    op.execute("DELETE FROM results WHERE won IS NULL")  # a game now gets its rows as it ends


def _add_indexes() -> None:
    for name, columns, where, unique in (
        (
            "one_running_game",
            "player_id server_id kind",
            "won IS NULL AND kind IN ('ranked', 'practice')",
            True,
        ),
        ("one_challenge_attempt", "origin_id player_id", "kind = 'challenge'", True),
        ("running_games", "player_id", "won IS NULL", False),
        ("newest_running_games", "id", "won IS NULL", False),
        ("running_attempts", "origin_id", "won IS NULL AND kind IN ('daily', 'challenge')", False),
        ("games_of_deal", "origin_id player_id", "origin_id IS NOT NULL", False),
    ):
        condition = sa.text(where)
        op.create_index(
            name, "games", columns.split(), unique=unique, sqlite_where=condition, postgresql_where=condition
        )
    op.create_index("members_of_server", "members", ["server_id", "played_on"])
    op.create_index("crowns_of_player", "champions", ["player_id"])
    op.create_index("open_contests", "contests", ["closes_at"])
    op.create_index("challenges_of_host", "challenges", ["host_id"])
    op.create_index("challenges_of_rival", "challenges", ["rival_id"])
    op.create_index("challenges_to_announce", "challenges", ["announced"])
    op.create_index("one_open_challenge", "challenges", ["server_id", "pairing"], unique=True)
