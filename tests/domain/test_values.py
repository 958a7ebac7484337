from datetime import UTC, date, datetime

import pytest

from domain.calendar import DAY, get_last_closed_day, get_last_closed_week
from domain.contests import Challenge, Contest, can_ping_opponent
from domain.duels import DuelOutcome
from domain.game_record import GameResult
from domain.seasons import SeasonCalendar
from domain.streaks import calculate_streak

from ..support import find_winnable_deal

MONDAY = date(2026, 3, 2)
# Sorted from best to worst.
RESULTS = [
    GameResult(True, True, 50, 28),
    GameResult(True, True, 60, 28),
    GameResult(True, False, 40, 28),
    GameResult(False, False, 70, 20),
    GameResult(False, False, 5, 2),
]


def get_monday_time(hour, minute=0):
    return datetime(2026, 3, 2, hour, minute, tzinfo=UTC)


def test_a_day_and_its_week_close_an_hour_after_midnight():
    before, after = get_monday_time(0, 59), get_monday_time(1)
    assert (get_last_closed_day(before), get_last_closed_day(after)) == (MONDAY - 2 * DAY, MONDAY - DAY)
    assert (get_last_closed_week(before), get_last_closed_week(after)) == (
        MONDAY - 14 * DAY,
        MONDAY - 7 * DAY,
    )
    sunday = Contest.create_daily(MONDAY - DAY, find_winnable_deal())
    assert sunday.is_open(before) and not sunday.is_open(after)


def test_the_better_result_wins_a_duel_and_a_missing_result_gives_no_outcome():
    duel = Challenge(1, 9, 7, 8, is_open_to_all=False)
    for host_rank, host_result in enumerate(RESULTS):
        for opponent_rank, opponent_result in enumerate(RESULTS):
            expected = (
                DuelOutcome.TIE
                if host_rank == opponent_rank
                else DuelOutcome.HOST
                if host_rank < opponent_rank
                else DuelOutcome.RIVAL
            )
            assert duel.resolve_outcome({7: host_result, 8: opponent_result}).outcome == expected
    assert duel.resolve_outcome({7: RESULTS[0]}) == duel._replace(is_settled=True)


def test_a_member_is_pinged_once_by_each_of_three_challengers():
    assert (
        can_ping_opponent(7, [1, 2]) and not can_ping_opponent(7, [7]) and not can_ping_opponent(7, [1, 2, 3])
    )


@pytest.mark.parametrize(
    ("days_ago", "streak"),
    [((), 0), ((0, 1, 2), 3), ((1, 2, 4), 3), ((2, 3), 2), ((3, 4), 0), ((0, 2, 4), 3), ((0, 3), 1)],
)
def test_two_closed_days_without_a_win_end_a_streak(days_ago, streak):
    assert calculate_streak({MONDAY - age_days * DAY for age_days in days_ago}, MONDAY) == streak


def test_a_season_includes_all_of_its_first_day():
    seasons = SeasonCalendar((MONDAY - 9 * DAY, MONDAY))
    assert [seasons.get_season(MONDAY - age_days * DAY) for age_days in (10, 9, 1, 0)] == [0, 1, 1, 2]


def test_only_the_current_season_can_end_and_not_on_its_first_day():
    seasons = SeasonCalendar().add_season(MONDAY)
    assert seasons.can_end_season(1, MONDAY + DAY)
    assert not seasons.can_end_season(1, MONDAY) and not seasons.can_end_season(0, MONDAY + DAY)
