"""Challenge messages: the invitation, the result that replaces it, and the completion notice."""

from datetime import datetime

from discord import ButtonStyle

from domain.contests import SPHINX_PLAYER_ID, Challenge, Contest
from domain.duels import DuelOutcome
from domain.game_record import GameResult
from locales import _, ngettext
from services.game_start.challenges import ChallengeScoreboard

from ..ui import custom_ids
from ..ui.components import (
    Component,
    MessagePayload,
    build_button,
    build_notification,
    build_row,
    build_text_display,
    build_text_message,
)
from ..ui.contest_buttons import build_practice_button, build_review_attempt_button
from ..ui.duels import build_duel_result_button, build_rematch_button, format_duel_result
from ..ui.formatting import (
    escape_display_name,
    format_deal_name,
    format_mention,
    format_par,
    format_player_name,
    format_relative_time,
    format_result,
    join_fields,
)
from ..ui.standings import (
    format_contest_score,
    format_solved_count,
    format_sphinx_result,
    format_standings,
    format_win_legend,
)
from ..ui.symbols import SPACER_LABEL


def build_invitation(
    challenge: Challenge, contest: Contest, finisher_count: int = 0, *, ping: bool = False
) -> MessagePayload:
    play_button = build_button(_("Play"), custom_ids.JoinChallengeButton(challenge.id), ButtonStyle.success)
    if challenge.is_abandoned:
        lines = [_format_title(), _format_abandoned_notice(), "-# " + _("A game under way can be finished.")]
        return build_text_message("\n".join(lines), play_button)
    host, opponent = _format_participants(challenge)
    pinged_id = challenge.opponent_id if ping else None
    if challenge.is_open_to_all:
        headline = _("{host} challenges everyone.", host=host)
    else:
        opponent = format_mention(pinged_id) if pinged_id else opponent
        headline = _("{host} challenges {rival}.", host=host, rival=opponent)
    rules = _(
        "The same deal, a private board and one try each. Clean wins come first. Wins rank by moves, and "
        "losses by cards cleared."
    )
    lines = [_format_title(), headline]
    if finisher_count:
        lines.append(ngettext("**{n} player** has played.", "**{n} players** have played.", finisher_count))
    text = "\n".join(
        (*lines, f"-# {format_deal_name(contest.deal)}", f"-# {rules} {_format_closing_time(contest)}")
    )
    # Rematch opens this message and is wider than Play, so a spacer moves Call off past its position.
    buttons = (
        play_button,
        build_button(SPACER_LABEL, custom_ids.SpacerButton(challenge.id, 0), enabled=False),
        _build_close_button(challenge),
    )
    return (
        build_notification(text, *buttons, user_ids=[pinged_id])
        if pinged_id
        else build_text_message(text, *buttons)
    )


def build_waiting_message(
    challenge: Challenge, contest: Contest, viewer_id: int, result: GameResult
) -> MessagePayload:
    """Build the message that shows `viewer_id` their `result` while `challenge` is unsettled."""
    if challenge.is_open_to_all:
        status = _("Waiting for the other players.")
    else:
        status = _(
            "Waiting for {player}.",
            player=_format_participant(challenge, challenge.get_opponent_id(viewer_id)),
        )
    # Above the text, so that it is not at the position of My result, which opens this message.
    close_row = (
        [build_row(_build_close_button(challenge))]
        if challenge.is_open_to_all and viewer_id == challenge.host_id
        else []
    )
    return MessagePayload(
        [
            build_text_display(_format_title()),
            *close_row,
            build_text_display(f"**{format_result(result)}**", status, f"-# {_format_closing_time(contest)}"),
        ]
    )


def build_public_result(
    challenge: Challenge, contest: Contest, scoreboard: ChallengeScoreboard
) -> MessagePayload:
    """Build the public result message of `challenge`.

    If the message shows no duel winner, it includes a button that shows the result ephemerally.
    """
    is_winner_hidden = not (challenge.is_open_to_all or scoreboard.head_to_head)
    extra_buttons = (
        [build_duel_result_button(contest.id)]
        if is_winner_hidden
        else [build_review_attempt_button(contest), build_practice_button(contest)]
    )
    text = "\n".join(
        (*_format_ranking(challenge, contest, scoreboard), *_format_outcome_lines(challenge, scoreboard))
    )
    return (
        build_text_message(text)
        if _is_cancelled_unplayed(challenge, scoreboard)
        else build_text_message(text, build_rematch_button(contest.id), *extra_buttons)
    )


def build_ephemeral_result(
    challenge: Challenge,
    contest: Contest,
    scoreboard: ChallengeScoreboard,
    viewer_id: int,
    *,
    is_only_finisher: bool,
) -> MessagePayload:
    """Build the result for `viewer_id`, who sees the outcome but not a hidden opponent's score.

    `is_only_finisher` is true if the opponent finished no attempt.
    """
    outcome_lines = _format_outcome_lines(challenge, scoreboard)
    if is_only_finisher and not challenge.outcome:
        outcome_lines = [_("Your rival didn't play, so nobody wins.")]
    elif not scoreboard.head_to_head and (duel_result := challenge.get_duel_result(viewer_id)):
        outcome_lines = [format_duel_result(duel_result)]
    text = "\n".join((*_format_ranking(challenge, contest, scoreboard), *outcome_lines))
    return build_text_message(
        text,
        build_rematch_button(contest.id),
        build_review_attempt_button(contest),
        build_practice_button(contest),
    )


def build_completion_notice(
    challenge: Challenge, scoreboard: ChallengeScoreboard, recipient_ids: list[int]
) -> MessagePayload:
    """Build a new message that pings `recipient_ids`, since editing the invitation sends no notification."""
    headline = _("The challenge is over.") if challenge.is_open_to_all else _("The duel is over.")
    lines = [
        " ".join(("⚔️", headline, *map(format_mention, recipient_ids))),
        _format_outcome_lines(challenge, scoreboard)[0],
    ]
    if challenge.is_open_to_all and scoreboard.standings.winner_count:
        winning_rows = [row for row in scoreboard.standings.rows if row.rank == 1]
        lines += format_standings(scoreboard.standings._replace(rows=winning_rows), format_contest_score)
    buttons = (
        ()
        if _is_cancelled_unplayed(challenge, scoreboard)
        else (build_rematch_button(challenge.id), build_duel_result_button(challenge.id))
    )
    return build_notification("\n".join(lines), *buttons, user_ids=recipient_ids)


def format_delayed_close_notice(closes_at: datetime) -> str:
    return _("Someone is still playing, so it closes {when}.", when=format_relative_time(closes_at))


def format_duplicate_notice() -> str:
    return _("That challenge is still open, so I didn't start another.")


def format_ephemeral_invitation_notice(challenge: Challenge) -> str:
    """Explain how to join `challenge` if its invitation is ephemeral. Return "" for a Sphinx challenge."""
    if challenge.is_open_to_all:
        return _("This server shows my messages to you alone, so challenge one `player` instead.")
    if challenge.opponent_id:
        return _("This server shows my messages to you alone. A rival can join by challenging you in turn.")
    return ""


def _format_ranking(challenge: Challenge, contest: Contest, scoreboard: ChallengeScoreboard) -> list[str]:
    standings = scoreboard.standings
    lines = [_format_title(), "-# " + join_fields(format_deal_name(contest.deal), format_par(contest.deal))]
    if challenge.is_open_to_all or standings.player_count > 1:
        lines += format_standings(standings, format_contest_score)
    else:  # One side of a duel has no rank, since the other side may have done better.
        lines += (
            join_fields(escape_display_name(row.name), format_contest_score(row)) for row in standings.rows
        )
    if scoreboard.sphinx_result:
        lines.append(format_sphinx_result(scoreboard.sphinx_result))
    if standings.winner_count:
        lines.append(f"-# {format_win_legend()}")
    return lines


def _format_outcome_lines(challenge: Challenge, scoreboard: ChallengeScoreboard) -> list[str]:
    """Format the outcome of `challenge`. The first line is a complete summary."""
    host, opponent = _format_participants(challenge)
    if head_to_head := scoreboard.head_to_head:
        winner = host if challenge.outcome is DuelOutcome.HOST else opponent
        return [
            _("**It's a tie.**")
            if challenge.outcome is DuelOutcome.TIE
            else _("**Winner: {player}**", player=winner),
            _(
                "Head to head: {host} {won}, {rival} {lost}, tied {tied}",
                host=host,
                rival=opponent,
                **head_to_head._asdict(),
            ),
        ]
    if challenge.outcome is DuelOutcome.DECLINED:
        return [_("{player} has declined the duel.", player=opponent)]
    if challenge.outcome is DuelOutcome.WITHDRAWN:
        return [_("{player} has called the duel off.", player=host)]
    if challenge.is_open_to_all and scoreboard.standings.rows:
        return [format_solved_count(scoreboard.standings)]
    if challenge.is_abandoned:
        return [_format_abandoned_notice()]
    if not scoreboard.standings.rows:
        return [_("It has closed, with no results to show.")]
    # This text must not reveal whether the opponent is hidden or never played.
    return [_("With one result to show, no winner is named.")]


def _format_title() -> str:
    return "### ⚔️ " + _("Challenge")


def _is_cancelled_unplayed(challenge: Challenge, scoreboard: ChallengeScoreboard) -> bool:
    """Return whether `challenge` was cancelled and `scoreboard` has no game to review."""
    is_cancelled = challenge.is_abandoned or challenge.outcome in (
        DuelOutcome.DECLINED,
        DuelOutcome.WITHDRAWN,
    )
    return is_cancelled and not scoreboard.standings.rows


def _format_abandoned_notice() -> str:
    return _("A player has left, so the challenge is closed.")


def _format_closing_time(contest: Contest) -> str:
    assert contest.closes_at
    return _("Closes {when}.", when=format_relative_time(contest.closes_at))


def _build_close_button(challenge: Challenge) -> Component:
    label = _("Close early") if challenge.is_open_to_all else _("Call off")
    if challenge.opponent_id:  # The opponent and the host see the same message.
        label = _("Decline / Call off")
    return build_button(label, custom_ids.CloseChallengeButton(challenge.id))


def _format_participants(challenge: Challenge) -> tuple[str, str]:
    host = _format_participant(challenge, challenge.host_id)
    opponent = _format_participant(challenge, challenge.opponent_id)
    return host, opponent


def _format_participant(challenge: Challenge, player_id: int | None) -> str:
    if player_id is None:
        return _("A former player")
    if player_id == SPHINX_PLAYER_ID:
        return _("The Sphinx")
    return format_player_name(player_id, challenge.get_player_name(player_id))
