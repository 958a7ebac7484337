"""Format 3: ratings, the start date of every season, and the contest id of each replay of a daily."""

from datetime import date

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    _migrate_seasons()
    _link_attempts_to_dailies()
    op.execute("ALTER TABLE ready_deals RENAME COLUMN shelf TO kind")
    _add_ratings()
    _add_points_race_day()
    _add_puzzles()
    _clear_custom_roles()
    _backfill_guild_dates()
    _delete_orphaned_challenges()


def _add_ratings() -> None:
    """Add ratings, initially unset. Delete pooled deals that are unrated or whose grade may be too high."""
    op.create_table(
        "ratings",
        sa.Column("player_id", sa.BigInteger, primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("value", sa.Double, nullable=False),
        sa.Column("deviation", sa.Double, nullable=False),
        sa.Column("games", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.add_column("games", sa.Column("deal_rating", sa.Integer))
    op.add_column("games", sa.Column("at_level", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("games", sa.Column("rated", sa.Text))
    for name in ("rating_before", "rating_after", "rating_number"):
        op.add_column("games", sa.Column(name, sa.Integer))
    awaits_rating = "games.kind = 'ranked' AND rated IS NOT NULL AND rating_number IS NULL"
    op.execute(f"CREATE UNIQUE INDEX one_rated_game ON games (player_id) WHERE {awaits_rating}")
    for table in ("ready_deals", "contests"):
        op.add_column(table, sa.Column("rating", sa.Integer))
    op.execute("DELETE FROM ready_deals WHERE kind NOT LIKE 'half-open/%'")


def _add_points_race_day() -> None:
    """Add `servers.points_race_day`, and set it to the date of each guild's latest result.

    The week that contains this date is still scored by the weekly scoring rule of format 2.
    """
    op.add_column("servers", sa.Column("points_race_day", sa.Date))
    op.execute("""
        INSERT INTO servers (id, points_race_day)
        SELECT server_id, max(day) FROM results WHERE server_id <> 0 GROUP BY server_id
        ON CONFLICT (id) DO UPDATE SET points_race_day = excluded.points_race_day
    """)


def _migrate_seasons() -> None:
    """Store the start date of every season in `servers.seasons`.

    Database format 2 stored only the current season's start date, so earlier dates are inferred from results.
    """
    op.add_column("servers", sa.Column("seasons", sa.Text))
    execute = op.get_bind().execute
    select_guilds = sa.text("SELECT id, season, season_day FROM servers WHERE season > 0")
    select_first_days = sa.text(
        "SELECT season, min(day) AS day FROM results WHERE server_id = :id GROUP BY season"
    )
    for guild_id, current_season, current_start in execute(select_guilds.columns(season_day=sa.Date)).all():
        first_days: dict[int, date] = dict(
            execute(select_first_days.columns(day=sa.Date), {"id": guild_id}).all()
        )
        start_dates = [current_start]
        for season in reversed(range(1, current_season)):
            start_dates.insert(0, min(first_days.get(season, start_dates[0]), start_dates[0]))
        parameters = {"id": guild_id, "seasons": " ".join(map(str, start_dates))}
        execute(sa.text("UPDATE servers SET seasons = :seasons WHERE id = :id"), parameters)
    op.drop_column("servers", "season")
    op.drop_column("servers", "season_day")


def _link_attempts_to_dailies() -> None:
    """Set `origin_id` of each daily replay to the daily's contest id. In format 2, it was a game id."""
    op.execute("""
        UPDATE games
        SET origin_id = (SELECT daily.origin_id FROM games daily WHERE daily.id = games.origin_id)
        WHERE origin_id IS NOT NULL
            AND EXISTS (SELECT 1 FROM games daily WHERE daily.id = games.origin_id AND daily.kind = 'daily')
    """)


def _clear_custom_roles() -> None:
    """Clear the role ids that guild managers selected, because such roles may grant access to channels.

    From format 3, the bot assigns only roles that it created.
    """
    op.execute("""
        UPDATE servers SET trouble = NULL, trouble_day = NULL WHERE trouble NOT LIKE 'recap-%'
    """)
    op.execute("""
        UPDATE servers
        SET ping_role_id = NULL, champion_role_id = NULL, trouble = 'role-retired', trouble_day = CURRENT_DATE
        WHERE ping_role_id IS NOT NULL OR champion_role_id IS NOT NULL
    """)


def _backfill_guild_dates() -> None:
    """Set `used_on` to today, so that no guild's retention period starts before this migration."""
    op.add_column("servers", sa.Column("checked_on", sa.Date))
    op.add_column("servers", sa.Column("used_on", sa.Date))
    op.execute("""
        INSERT INTO servers (id)
        SELECT server_id FROM members WHERE server_id != 0
        UNION SELECT server_id FROM removals
        EXCEPT SELECT id FROM servers
    """)
    op.execute("UPDATE servers SET used_on = CURRENT_DATE")


def _delete_orphaned_challenges() -> None:
    """Delete the Sphinx challenges of deleted players, and the challenge games of deleted guilds."""
    orphans_clause = "FROM challenges WHERE server_id = 0 AND host_id IS NULL"
    op.execute(f"DELETE FROM contests WHERE id IN (SELECT id {orphans_clause})")
    op.execute(f"DELETE {orphans_clause}")
    op.execute("DELETE FROM games WHERE kind = 'challenge' AND origin_id NOT IN (SELECT id FROM challenges)")


def _add_puzzles() -> None:
    op.create_table(
        "puzzles",
        sa.Column(
            "id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True, autoincrement=False
        ),
        sa.Column("deck", sa.Text, nullable=False),
        sa.Column("value", sa.Double, nullable=False),
        sa.Column("deviation", sa.Double, nullable=False),
        sa.Column("games", sa.Integer, nullable=False),
    )
    op.execute(
        "CREATE UNIQUE INDEX one_rated_puzzle ON games (player_id) WHERE won IS NULL AND rated = 'puzzles'"
    )
