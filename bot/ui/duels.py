"""Text and buttons shared by challenge messages and game boards."""

from discord import ButtonStyle

from domain.duels import DuelResult
from locales import _

from . import custom_ids
from .components import Component, build_button


def format_duel_result(result: DuelResult) -> str:
    labels = {
        DuelResult.WON: _("You won the duel"),
        DuelResult.LOST: _("You lost the duel"),
        DuelResult.TIED: _("The duel is a tie"),
    }
    return f"⚔️ **{labels[result]}**"


def build_rematch_button(challenge_id: int) -> Component:
    return build_button(_("Rematch"), custom_ids.RematchButton(challenge_id), ButtonStyle.success)


def build_duel_result_button(challenge_id: int) -> Component:
    return build_button(_("My result"), custom_ids.DealStandingsButton(challenge_id))
