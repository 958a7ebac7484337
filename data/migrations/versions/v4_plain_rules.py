"""Format 4: quick play for everyone, points without a score, and one rated game for each player."""

from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.rename_table("daily_markers", "used_tries")
    _enable_quick_play()
    _mark_retired_roles_deleted()
    _backfill_active_grades()
    _restrict_ratings_to_rated_games()
    _drop_scores()
    _clear_reviews()
    _drop_unplayed_puzzles()


def _enable_quick_play() -> None:
    op.execute("UPDATE players SET quick_pairs = TRUE")
    op.drop_column("players", "offer_quick_pairs")


def _mark_retired_roles_deleted() -> None:
    """Replace the stored `role-retired` fault with `role-gone`, since creating the role resolves both."""
    op.execute("UPDATE servers SET trouble = 'role-gone' WHERE trouble = 'role-retired'")


def _backfill_active_grades() -> None:
    """Set the missing grade of running games and open dailies created in database format 1.

    The grade is `hard`, which preserves their maximum of 100 points, or `easy` for the `half-open` variant.
    """
    op.execute("""
        UPDATE games SET grade = CASE WHEN variant = 'half-open' THEN 'easy' ELSE 'hard' END
        WHERE won IS NULL AND earns_points AND grade IS NULL
    """)
    # A daily's id is its date's ordinal, and only yesterday's, today's and tomorrow's can be open.
    op.execute("""
        UPDATE contests SET grade = 'hard'
        WHERE grade IS NULL AND kind = 'daily'
            AND id + 2 >= (SELECT max(id) FROM contests WHERE kind = 'daily')
    """)


def _restrict_ratings_to_rated_games() -> None:
    """Replace `games.at_level` with `games.difficulty`, and rebuild the related indexes.

    A running game becomes unrated if `at_level` is false, or if its rating change is already recorded.
    """
    op.execute("""
        UPDATE games SET rated = NULL, rating_before = NULL, rating_after = NULL, rating_number = NULL
        WHERE won IS NULL AND rated = 'games' AND (NOT at_level OR rating_number IS NOT NULL)
    """)
    op.execute("ALTER TABLE games ADD COLUMN difficulty TEXT")
    op.execute("""
        UPDATE games SET difficulty = CASE WHEN at_level THEN 'rated' ELSE grade END WHERE kind = 'ranked'
    """)
    op.drop_column("games", "at_level")
    for index in ("one_running_game", "one_rated_game", "one_rated_puzzle"):
        op.drop_index(index, "games")
    op.execute("""
        CREATE UNIQUE INDEX one_running_game ON games (player_id, server_id, kind)
        WHERE won IS NULL AND rated IS NULL AND kind IN ('ranked', 'practice')
    """)
    op.execute("""
        CREATE UNIQUE INDEX one_rated_game ON games (player_id, rated) WHERE won IS NULL AND rated IS NOT NULL
    """)
    op.execute("CREATE INDEX rated_games ON games (player_id, rated, day) WHERE rating_number IS NOT NULL")


def _drop_scores() -> None:
    for column in ("score", "bonus", "pace"):
        op.drop_column("games", column)
    op.drop_column("results", "score")
    op.drop_column("servers", "points_race_day")


def _clear_reviews() -> None:
    """Set `games.review` to NULL in every row, so that each review is recomputed when it is requested.

    Reviews stored by earlier releases used a different algorithm to count the player's decisions.
    """
    op.execute("UPDATE games SET review = NULL WHERE review IS NOT NULL")


def _drop_unplayed_puzzles() -> None:
    """Delete the puzzles that have no games, and index the remaining puzzles by rating.

    The deleted puzzles were rated by an obsolete formula, and most were near-duplicates of each other.
    """
    op.execute("DELETE FROM puzzles WHERE NOT EXISTS (SELECT 1 FROM games WHERE origin_id = puzzles.id)")
    op.create_index("puzzles_by_rating", "puzzles", ["value"])
