"""Help text, except variant rules. A page is at most about a dozen lines on a phone."""

from collections.abc import Callable
from itertools import batched
from typing import NamedTuple

from domain.points import MAX_POINTS_BY_GRADE, MIN_WIN_POINTS, SCORED_GAMES_PER_DAY
from domain.rating import PLACEMENT_GAME_COUNT
from domain.standings import SCORED_DAILIES_PER_WEEK
from engine.variants import DEFAULT_VARIANT, Variant
from locales import N_, _
from renderer.emoji import Icon
from renderer.text.names import get_grade_name

from ..ui.symbols import CONTROL_LABELS, HINT_EMOJI, RESIGN_EMOJI, UNDO_EMOJI
from .leaderboard import LEADERBOARD_DISPLAYS

LEADERBOARDS_PER_PAGE = 3


class HelpPage(NamedTuple):
    title: str
    lines: list[str]
    example_variant: Variant | None = None  # the variant whose sample board is rendered


class HelpTopic(NamedTuple):
    title: str
    build_pages: Callable[[], list[HelpPage]]


def format_bullets(*sentences: str) -> list[str]:
    return [f"- {sentence}" for sentence in sentences if sentence]


def _build_basics_pages() -> list[HelpPage]:
    goal = _("Clear the pyramid: pair bright cards that add up to 13. A is 1, J 11, Q 12, and K goes alone.")
    stock = format_bullets(
        _("A **draw** turns a card from the **stock** onto the **waste**, where it can pair too."),
        _("A **redeal** makes the waste the stock again. Most variants allow one or two."),
        _("A game is **lost** when it can't be cleared. I say so as soon as counting cards proves it."),
    )
    return [HelpPage(_("How to play"), [goal], DEFAULT_VARIANT), HelpPage(_("The stock"), stock)]


def _build_controls_pages() -> list[HelpPage]:
    draw, undo, hint, give_up = (
        _(CONTROL_LABELS[icon]) for icon in (Icon.DRAW, UNDO_EMOJI, HINT_EMOJI, RESIGN_EMOJI)
    )
    cards = format_bullets(
        _(
            "Each playable card has a button, in the cards' order. The waste's is beside **{draw}**.",
            draw=draw,
        ),
        _("Where the stock's top card can pair, its button is right of **{draw}**.", draw=draw),
        _("One tap removes a King, or a card and its only partner."),
        _("A card with a choice turns **blue**, and its partners **green**. Tap it again to let go."),
        _("The picture lists the cards that you have seen: those in the waste, and those that come next."),
    )
    controls = format_bullets(
        _("The blue button is **{draw}**. It draws, and redeals, until a card can be removed.", draw=draw),
        f"{UNDO_EMOJI} **{undo}** · " + _("Takes back one tap."),
        f"{HINT_EMOJI} **{hint}** · " + _("Marks a winning move."),
        f"{RESIGN_EMOJI} **{give_up}** · " + _("Ends the game as a loss."),
        _(
            "For one card a draw and two taps a pair, turn **{switch}** off in `/pyramid settings`.",
            switch=_("Quick play"),
        ),
    )
    commands = format_bullets(
        _("`/pyramid play` starts a game, or brings your board back."),
        _(
            "`/pyramid challenge` sets you against a member, or everyone, on one deal. You can call it off "
            "before you play."
        ),
        _("`/pyramid stats` and `/pyramid leaderboard` show how it's going."),
        _("`/pyramid settings` has themes, languages and privacy."),
        _("`/pyramid data` exports or deletes your data."),
    )
    puzzle = format_bullets(
        _("`/pyramid puzzle` is a short endgame at your level, with every card face up."),
        _("A move that loses ends it."),
        _("Only your first try is rated, and puzzles earn no points."),
    )
    daily = format_bullets(
        _("`/pyramid daily` is one deal for everyone, with one try each."),
        _("It is easy on Monday and expert on Sunday."),
        _("It closes at 01:00 UTC the next day, and counts in every server where you play."),
        _("Your best five of the week decide its champion."),
        _("Your **streak** counts your wins, until two days in a row pass without one."),
    )
    grades = format_bullets(
        _(
            "Simulated players grade each deal. A casual one wins most easy deals and some medium ones; "
            "hard ones take a careful player."
        ),
        _("Expert deals take the **Sphinx**, which plays as well as it can without seeing a hidden card."),
        _("Unless one is chosen, a clean win makes your next deal harder, and anything else easier."),
        _("A **rated** deal is one that you should win two times in three."),
    )
    return [
        HelpPage(_("The cards"), cards),
        HelpPage(_("The controls"), controls),
        HelpPage(_("Commands"), commands),
        HelpPage(_("Difficulty"), grades),
        HelpPage(_("Daily"), daily),
        HelpPage(_("Puzzle"), puzzle),
    ]


def _build_scoring_pages() -> list[HelpPage]:
    max_points = (f"{get_grade_name(grade)} **{points}**" for grade, points in MAX_POINTS_BY_GRADE.items())
    points = format_bullets(
        _("A win pays by difficulty: {points}.", points=", ".join(max_points)),
        _("**Par** is the fewest moves that win. Each move over par costs one point."),
        _("A win never pays less than {least}.", least=MIN_WIN_POINTS),
        _("A win with help pays {least}, and a loss nothing.", least=MIN_WIN_POINTS),
        _(
            "The daily earns points, and so do your first {games} games a day in a server.",
            games=SCORED_GAMES_PER_DAY,
        ),
    )
    moves = format_bullets(
        _("Each pair, King, draw and redeal is a **move**, even if you undo it."),
        _("**Help** is a hint, an undo or going back. A win without help is **clean**."),
        _("Undoing your last pair or King isn't help, unless it turned up a new card."),
    )
    ranks = format_bullets(
        _(
            "Each week, **the title** goes to whoever has the most points from their best {dailies} dailies.",
            dailies=SCORED_DAILIES_PER_WEEK,
        ),
        _("**Your rating** moves only in rated games."),
        _(
            "A win without help raises it, and all else lowers it. It shows after {games} games.",
            games=PLACEMENT_GAME_COUNT,
        ),
    )
    return [
        HelpPage(_("Points"), points),
        HelpPage(_("Moves and help"), moves),
        HelpPage(_("Title and rating"), ranks),
    ]


def _build_leaderboard_pages() -> list[HelpPage]:
    descriptions = [
        f"**{_(display.title)}**\n-# {display.description}" for display in LEADERBOARD_DISPLAYS.values()
    ]
    counting_rules = format_bullets(
        _(
            "Days, weeks (from Monday) and months follow UTC. A game counts on the day that it was dealt. "
            "Ties share a rank."
        ),
        _(
            "Wins are counted in games and dailies, not in practice. To compare like with like, "
            "choose a difficulty under **{filters}**.",
            filters=_("Filters"),
        ),
    )
    title = _("Leaderboards")
    return [
        *(
            HelpPage(title, list(batch))
            for batch in batched(descriptions, LEADERBOARDS_PER_PAGE, strict=False)
        ),
        HelpPage(title, counting_rules),
    ]


def _build_custom_deck_pages() -> list[HelpPage]:
    decks = format_bullets(
        _("`/pyramid play deck:` deals your own cards, for practice."),
        _("List the pyramid row by row from its tip, left to right. Then list the stock from its top."),
        # Translators: the letters are English in every language, so say what they stand for.
        _("Write a rank and a suit, as in `10♥` or `Th`. T is 10, and c, d, h and s are ♣, ♦, ♥ and ♠."),
        _("A copy of a deal that is still being played is refused."),
    )
    return [HelpPage(_("Your own deck"), decks)]


HELP_TOPICS = {
    "basics": HelpTopic(N_("How to play"), _build_basics_pages),
    "buttons": HelpTopic(N_("Buttons and commands"), _build_controls_pages),
    "scoring": HelpTopic(N_("Points and rating"), _build_scoring_pages),
    "leaderboards": HelpTopic(N_("Leaderboards"), _build_leaderboard_pages),
    "decks": HelpTopic(N_("Your own deck"), _build_custom_deck_pages),
}
