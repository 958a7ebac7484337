import pytest
from discord import SessionStartLimits

from runtime.login_backoff import calculate_login_delay

SECONDS_PER_DAY = 24 * 60 * 60


def get_login_delay(used_logins, shard_count, reset_after=SECONDS_PER_DAY):
    limits = SessionStartLimits(
        total=1000, remaining=1000 - used_logins, reset_after=reset_after * 1000, max_concurrency=1
    )
    return calculate_login_delay(limits, shard_count)


@pytest.mark.parametrize("shard_count", [1, 2, 16, 40, 100, 500])
def test_crash_loop_does_not_exhaust_the_daily_login_quota(shard_count):
    now = used_logins = 0
    while (
        now := now + 1 + get_login_delay(used_logins, shard_count, SECONDS_PER_DAY - now)
    ) < SECONDS_PER_DAY:
        used_logins += shard_count
    assert shard_count <= used_logins <= 900


@pytest.mark.parametrize(("used_logins", "shard_count"), [(0, 1), (30, 1), (400, 40)])
def test_ordinary_restarts_do_not_wait(used_logins, shard_count):
    assert get_login_delay(used_logins, shard_count) == 0


def test_single_shard_delay_after_a_crash_loop_is_under_three_minutes():
    assert 0 < get_login_delay(used_logins=475, shard_count=1, reset_after=SECONDS_PER_DAY // 2) < 180
