"""The facade that holds every repository."""

from .database import Database
from .repositories.challenges import ChallengeRepository
from .repositories.champions import ChampionRepository
from .repositories.contests import ContestRepository
from .repositories.deals import DealRepository
from .repositories.games import GameRepository
from .repositories.guilds import GuildRepository
from .repositories.leaderboards import LeaderboardRepository
from .repositories.players import PlayerRepository
from .repositories.puzzles import PuzzleRepository
from .repositories.ratings import RatingRepository
from .repositories.recaps import RecapRepository
from .repositories.results import ResultRepository
from .repositories.role_holders import RoleHolderRepository
from .repositories.scoreboards import ScoreboardRepository
from .repositories.stats import StatsRepository
from .repositories.user_data import UserDataRepository


class DataStore:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.players = PlayerRepository(database)
        self.results = ResultRepository(database)
        self.games = GameRepository(database, self.results)
        self.ratings = RatingRepository(database)
        self.puzzles = PuzzleRepository(database)
        self.deals = DealRepository(database)
        self.contests = ContestRepository(database)
        self.challenges = ChallengeRepository(database)
        self.guilds = GuildRepository(database)
        self.recaps = RecapRepository(database)
        self.scoreboards = ScoreboardRepository(database)
        self.champions = ChampionRepository(database)
        self.role_holders = RoleHolderRepository(database)
        self.leaderboards = LeaderboardRepository(database)
        self.stats = StatsRepository(database, self.challenges)
        self.user_data = UserDataRepository(database)
