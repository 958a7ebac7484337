"""Help pages for a variant's rules, tips and odds, derived from its fields."""

from engine.grades import get_grades, is_arranged_grade
from engine.players.odds import WINNABILITY_ESTIMATES
from engine.variants import Variant
from locales import N_, _, format_percent, ngettext
from renderer.text.names import get_grade_name, get_variant_name

from .help_topics import HelpPage, format_bullets

VARIANT_ALIAS_NOTES = {"open-stock": N_("These are the rules of Microsoft Solitaire Collection.")}


def build_rules_pages(variant: Variant) -> list[HelpPage]:
    stock_pages = (
        [HelpPage(_("The stock"), format_bullets(*_describe_stock_rules(variant)))]
        if variant.stock_size
        else []
    )
    alias_notes = [f"-# {_(VARIANT_ALIAS_NOTES[variant.id])}"] if variant.id in VARIANT_ALIAS_NOTES else []
    return [
        HelpPage(get_variant_name(variant), [*alias_notes, *format_bullets(*_describe_rules(variant))]),
        *stock_pages,
        HelpPage(_("Example"), [], variant),
        HelpPage(_("Tips"), format_bullets(*_list_tips(variant))),
        HelpPage(_("Odds"), _describe_odds(variant)),
    ]


def _describe_rules(variant: Variant) -> list[str]:
    if len(variant.pyramids) > 1:
        goal = ngettext(
            "To win, clear {n} pyramid.", "To win, clear all {n} pyramids.", len(variant.pyramids)
        )
    else:
        goal = ngettext(
            "To win, clear the pyramid of {n} row.",
            "To win, clear the pyramid of {n} rows.",
            *variant.pyramids,
        )
    return [
        goal,
        _("The stock and the waste must go too.") if variant.clear_all and variant.stock_size else "",
        ngettext("It is dealt from {n} pack.", "It is dealt from {n} packs.", variant.packs)
        if variant.packs > 1
        else "",
        _("Pair two playable cards that add up to 13. Suits don't matter."),
        _("Playable Kings go by themselves.") if variant.automatic_kings else _("A King goes alone."),
        _(
            "A card is playable once **either** card covering it is gone, and may pair with the one still "
            "there."
        )
        if variant.either_cover
        else _("A card is playable once both cards covering it are gone."),
        "" if variant.stock_size else _("There is no stock."),
    ]


def _describe_stock_rules(variant: Variant) -> list[str]:
    if variant.wastes > 1:
        draw_rule = ngettext(
            "A draw puts a card on {n} waste pile, whose top is playable.",
            "A draw puts a card on each of {n} waste piles. Every pile's top is playable.",
            variant.wastes,
        )
    else:
        draw_rule = ngettext(
            "A draw turns {n} card from the stock onto the waste, whose top card is playable.",
            "A draw turns {n} cards from the stock onto the waste, whose top card is playable.",
            variant.draw,
        )
    rules = [
        draw_rule,
        _("The top of the stock is face up and playable too, also with the top of the waste.")
        if variant.open_stock
        else "",
    ]
    if variant.passes == 1:
        return [*rules, _("You go through the stock only once.")]
    if variant.passes is None:
        pass_rule = _("You may go through the stock as often as you like.")
    else:
        pass_rule = ngettext(
            "You may go through the stock {n} time.",
            "You may go through the stock {n} times.",
            variant.passes,
        )
    if variant.reversed_redeal:
        order_rule = _("After a redeal the cards come in reverse: the last one drawn comes first.")
    elif variant.wastes > 1:
        order_rule = _("After a redeal the cards come pile by pile.")
    else:
        order_rule = _("After a redeal the cards come in the same order.")
    return [*rules, pass_rule, order_rule]


def _list_tips(variant: Variant) -> list[str]:
    tips = [_("Given a choice of partner, look at what each would uncover.")]
    if not variant.either_cover:
        tips.append(_("A card never pairs with one lying on it, even rows apart. Save it another partner."))
    if variant.stock_size:
        tips.append(_("Every draw is a move, and fewer moves pay more."))
    if variant.stock_size and not variant.clear_all:
        tips.append(_("The stock needn't all go, so prefer a pair from the pyramid."))
    if variant.draw > variant.wastes:
        tips.append(_("Taking a card from the waste shifts which cards turn up in the next pass."))
    if variant.clear_all:
        tips.append(
            _("Every card must go, so each pair you take decides which cards are left for each other.")
        )
    return tips


def _describe_odds(variant: Variant) -> list[str]:
    deal_notice = _(
        "You get only winnable deals, unless you ask for `deals: any`. Difficulties: {grades}.",
        grades=", ".join(map(get_grade_name, get_grades(variant))),
    )
    if arranged_grades := [grade for grade in get_grades(variant) if is_arranged_grade(variant, grade)]:
        deal_notice += " " + _(
            "These are arranged, so the odds of a shuffle don't apply: {grades}.",
            grades=", ".join(map(get_grade_name, arranged_grades)),
        )
    if not (odds := WINNABILITY_ESTIMATES.get(variant.id)):
        return [deal_notice]
    casual, careful, sphinx = odds.players
    win_rates = {
        _("A casual player"): casual,
        _("A careful player"): careful,
        _("The Sphinx"): sphinx,
        _("Perfect play, seeing every card"): odds.winnable / odds.deals,
    }
    return [
        _("Who wins a random deal:"),
        *(
            f"- {player_name}: **{format_percent(win_rate, 1)}**"
            for player_name, win_rate in win_rates.items()
            if win_rate is not None
        ),
        f"-# {deal_notice}",
    ]
