"""The table definitions. A change here needs a migration; a test checks that the two agree.

Ids are Discord's. Guilds are named `server` in tables and columns; guild id 0 means direct messages.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    false,
    text,
    true,
)

# This is not Alembic's usual name, so that another program's database isn't mistaken for ours.
VERSION_TABLE_NAME = "pyramid_version"

# A finished ranked game on a graded deal, for which nobody chose a difficulty.
ADAPTIVE_GAME_CONDITION = "kind = 'ranked' AND difficulty IS NULL AND grade IS NOT NULL AND won IS NOT NULL"

metadata = MetaData()


def _build_primary_key(name: str) -> Column[int]:
    # SQLite uses the key as the rowid, and so needs no second index, only if its type is INTEGER.
    return Column(name, BigInteger().with_variant(Integer, "sqlite"), primary_key=True, autoincrement=False)


def _build_partial_index(name: str, *columns: str, where: str, unique: bool = False) -> Index:
    return Index(name, *columns, unique=unique, sqlite_where=text(where), postgresql_where=text(where))


def _build_outcome_columns() -> list[Column[Any]]:
    return [
        Column("won", Boolean),  # null while the game runs
        Column("clean", Boolean),
        Column("moves", Integer),
        Column("points", Integer),
    ]


games = Table(
    "games",
    metadata,
    _build_primary_key("id"),  # the id of the interaction that started the game
    Column("player_id", BigInteger, nullable=False),
    Column("server_id", BigInteger, nullable=False),
    Column("kind", Text, nullable=False),
    Column("variant", Text, nullable=False),
    Column("day", Date, nullable=False),
    Column("proven", Boolean, nullable=False),  # known to be winnable when it was dealt
    Column("earns_points", Boolean, nullable=False),
    Column("streak", Integer, nullable=False),  # the player's streak if this daily is won
    Column("origin_id", BigInteger),  # the id of the contest or game that supplied the deal
    Column("version", Integer, nullable=False),
    Column("last_tap", BigInteger, nullable=False),
    Column("channel_id", BigInteger, nullable=False),
    Column("message_id", BigInteger, nullable=False),
    Column("private", Boolean, nullable=False),
    *_build_outcome_columns(),
    Column("deck", Text, nullable=False),
    Column("best", Text),  # null until the deal is solved
    Column("log", Text, nullable=False),
    Column("grade", Text),
    Column("cleared", Integer),
    Column("teaches", Boolean, nullable=False, server_default=false()),
    Column("chose_private", Boolean),
    Column("review", Text),  # JSON; null until the review is first requested
    Column("deal_rating", Integer),
    Column("difficulty", Text),  # as requested: a grade, or `rated`
    Column("rated", Text),  # the `RatingKind` that the game affects, if any
    Column("rating_before", Integer),  # these three are null until the rating is updated
    Column("rating_after", Integer),
    Column("rating_number", Integer),
    Index("games_of_player", "player_id", "day"),
    _build_partial_index(
        "one_running_game",
        "player_id",
        "server_id",
        "kind",
        where="won IS NULL AND rated IS NULL AND kind IN ('ranked', 'practice')",
        unique=True,
    ),
    _build_partial_index(
        "one_rated_game", "player_id", "rated", where="won IS NULL AND rated IS NOT NULL", unique=True
    ),
    _build_partial_index("one_daily_attempt", "player_id", "day", where="kind = 'daily'", unique=True),
    _build_partial_index(
        "one_challenge_attempt", "origin_id", "player_id", where="kind = 'challenge'", unique=True
    ),
    _build_partial_index("running_games", "player_id", where="won IS NULL"),
    _build_partial_index("newest_running_games", "id", where="won IS NULL"),
    _build_partial_index(
        "running_attempts", "origin_id", where="won IS NULL AND kind IN ('daily', 'challenge')"
    ),
    _build_partial_index("rated_games", "player_id", "rated", "day", where="rating_number IS NOT NULL"),
    _build_partial_index("adaptive_games", "player_id", "variant", "id", where=ADAPTIVE_GAME_CONDITION),
    _build_partial_index("games_of_deal", "origin_id", "player_id", where="origin_id IS NOT NULL"),
    _build_partial_index("games_without_par", "id", where="best IS NULL AND won IS NOT NULL"),
)

# Denormalized results: one row for a ranked game, and one row per attributed guild for a daily.
# The rows are narrow and clustered by guild and player, so that a leaderboard is one range scan.
results = Table(
    "results",
    metadata,
    Column("server_id", BigInteger, primary_key=True),
    Column("player_id", BigInteger, primary_key=True),
    Column("game_id", BigInteger, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
    Column("season", Integer),
    Column("day", Date, nullable=False),
    Column("variant", Text, nullable=False),
    Column("daily", Boolean, nullable=False),
    *_build_outcome_columns(),
    Column("grade", Text),
    Index("results_of_game", "game_id"),
    Index("daily_results", "server_id", "daily", "day", "won"),
    sqlite_with_rowid=False,
)

players = Table(
    "players",
    metadata,
    _build_primary_key("id"),
    Column("theme", Text),  # null is the default one
    Column("four_colour", Boolean, nullable=False),
    Column("high_contrast", Boolean, nullable=False),
    Column("quick_pairs", Boolean, nullable=False),
    Column("private_boards", Boolean, nullable=False),
    Column("text_board", Boolean, nullable=False),
    Column("hidden", Boolean, nullable=False),
    Column("newcomer", Boolean, nullable=False),
    Column("language", Text),
    Column("challenge_pings", Boolean, nullable=False, server_default=true()),
)

ratings = Table(
    "ratings",
    metadata,
    Column("player_id", BigInteger, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("value", Double, nullable=False),
    Column("deviation", Double, nullable=False),
    Column("games", Integer, nullable=False),
    sqlite_with_rowid=False,
)

# A mention of a former member renders as "unknown user", so each member's last display name is stored.
members = Table(
    "members",
    metadata,
    Column("player_id", BigInteger, primary_key=True),
    Column("server_id", BigInteger, primary_key=True),
    Column("name", Text, nullable=False),
    Column("played_on", Date),  # the last date on which the player started or resumed a game here
    Index("members_of_server", "server_id", "played_on"),
    sqlite_with_rowid=False,
)

removals = Table(
    "removals",
    metadata,
    Column("server_id", BigInteger, primary_key=True),
    Column("player_id", BigInteger, primary_key=True),
)

servers = Table(
    "servers",
    metadata,
    _build_primary_key("id"),
    Column("seasons", Text),  # space-separated start dates
    Column("recap_channel_id", BigInteger),
    Column("recap_day", Date),
    Column("recap_claimed_at", BigInteger),
    Column("recap_hour", Integer, nullable=False, server_default="1"),
    Column("public_channels", Text),  # space-separated ids
    Column("variant", Text),
    Column("grade", Text),
    Column("language", Text),
    Column("locale", Text),
    Column("ping_role_id", BigInteger),
    Column("champion_role_id", BigInteger),
    Column("trouble", Text),
    Column("trouble_day", Date),
    Column("crowned_week", Date),  # the Monday of the last week whose champions are stored
    Column("checked_on", Date),
    Column("used_on", Date),
    Column("scoreboard_disabled", Boolean, nullable=False, server_default=false()),
)

# Inserting a row claims the right to post that day's scoreboard.
scoreboards = Table(
    "scoreboards",
    metadata,
    Column("server_id", BigInteger, primary_key=True),
    Column("day", Date, primary_key=True),
    Column("channel_id", BigInteger, nullable=False),
    Column("claimed_at", BigInteger, nullable=False),  # Unix time
    Column("first_champion_week", Date, nullable=False),
    Column("message_id", BigInteger),  # null until the post is confirmed; 0 if it can't be edited
    Column("checksum", BigInteger),  # of the message's text
    Column("result_count", Integer),  # the guild's results of that daily at the last refresh
    Column("checked_on", Date),  # the oldest open day at the scheduled job's last refresh
)

# A tombstone for each guild whose data was deleted. It stops daily games up to `last_daily_game_id` from
# being copied into the guild's `results` again, and expires when `last_daily_day` leaves the archive.
guild_deletions = Table(
    "guild_deletions",
    metadata,
    _build_primary_key("id"),
    Column("last_daily_game_id", BigInteger, nullable=False),
    Column("last_daily_day", Date, nullable=False),
)

champions = Table(
    "champions",
    metadata,
    Column("server_id", BigInteger, primary_key=True),
    Column("week", Date, primary_key=True),
    Column("player_id", BigInteger, primary_key=True),
    Column("points", Integer, nullable=False),
    Index("crowns_of_player", "player_id"),
)

# Champion roles that the bot has assigned, and must later remove.
role_holders = Table(
    "role_holders",
    metadata,
    Column("server_id", BigInteger, primary_key=True),
    Column("role_id", BigInteger, primary_key=True),
    Column("player_id", BigInteger, primary_key=True),
)

# The pool of deals that are proven winnable.
ready_deals = Table(
    "ready_deals",
    metadata,
    Column("kind", Text, primary_key=True),  # as in `three-pass/hard`
    Column("deck", Text, primary_key=True),
    Column("best", Text, nullable=False),
    Column("rating", Integer),
)

# An attempt at a puzzle has the puzzle's id as its `origin_id`. The last three columns are its rating.
puzzles = Table(
    "puzzles",
    metadata,
    _build_primary_key("id"),
    Column("deck", Text, nullable=False),
    Column("value", Double, nullable=False),
    Column("deviation", Double, nullable=False),
    Column("games", Integer, nullable=False),
    Index("puzzles_by_rating", "value"),
)

contests = Table(
    "contests",
    metadata,
    _build_primary_key("id"),
    Column("kind", Text, nullable=False),
    Column("day", Date, nullable=False),
    Column("closes_at", BigInteger, nullable=False),  # Unix time
    Column("variant", Text, nullable=False),
    Column("grade", Text),
    Column("deck", Text, nullable=False),
    Column("best", Text, nullable=False),
    Column("rating", Integer),  # the deal's
    Index("open_contests", "closes_at"),
)

challenges = Table(
    "challenges",
    metadata,
    _build_primary_key("id"),  # the contest's id
    Column("server_id", BigInteger, nullable=False),
    Column("host_id", BigInteger),
    Column("rival_id", BigInteger),
    Column("open_to_all", Boolean, nullable=False),
    Column("channel_id", BigInteger, nullable=False),
    Column("message_id", BigInteger, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("pinged", Boolean, nullable=False),
    Column("settled", Boolean, nullable=False),
    Column("outcome", Text),
    Column("announced", Boolean, nullable=False),  # its message shows the result, or can't be edited
    Index("challenges_of_host", "host_id"),
    Index("challenges_of_rival", "rival_id"),
    Index("challenges_to_announce", "announced"),
    # The unique index deduplicates concurrent challenges between the same two members.
    Column("pairing", Text),  # null once it is settled
    Index("one_open_challenge", "server_id", "pairing", unique=True),
    # True if a participant was unlisted when their data was deleted, which excludes the duel from records.
    Column("excluded_from_records", Boolean, nullable=False, server_default=false()),
    # Display names at creation, for a participant who has no row in `members`.
    Column("host_name", Text),
    Column("rival_name", Text),
    # False if only a user has installed the app: the bot then has no access to `channel_id`.
    Column("bot_is_member", Boolean, nullable=False, server_default=true()),
)

# The attempts and scored games that a player had consumed when their data was deleted, until they expire.
used_tries = Table(
    "used_tries",
    metadata,
    Column("day", Date, primary_key=True),  # deleted once this day's daily and the contest have closed
    Column("player_id", BigInteger, primary_key=True),
    Column("subject_id", BigInteger, primary_key=True),  # a contest id, or a guild id for scored games
    Column("games", Integer, nullable=False),
)
