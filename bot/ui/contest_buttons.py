"""Contest buttons that dailies, recaps, challenges and shared results have in common."""

from discord import ButtonStyle

from domain.contests import Contest
from locales import _

from . import custom_ids
from .components import Component, build_button


def build_review_attempt_button(contest: Contest) -> Component:
    return build_button(_("Review mine"), custom_ids.ReviewAttemptButton(contest.id))


def build_practice_button(contest: Contest) -> Component:
    return build_button(_("Try it"), custom_ids.PracticeDealButton(contest.id), ButtonStyle.primary)


def build_daily_button() -> Component:
    return build_button(_("Play today's"), custom_ids.PlayDailyButton(), ButtonStyle.success)
