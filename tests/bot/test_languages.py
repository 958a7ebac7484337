import re
from string import ascii_lowercase

import pytest
from babel.messages import Catalog
from babel.messages.pofile import write_po

from locales import _, catalogues, use_language
from locales.catalogues import CATALOGUE_PATHS
from locales.update import extract_messages
from renderer.graphics.canvas import Canvas

from .guild_helpers import create_challenge, create_short_daily, select_setup_option, win_daily
from .walkthrough import Walkthrough

PSEUDO_LANGUAGE_CODE = "uk"  # any language code without a catalogue
_CYRILLIC_LETTERS = "абцдефгхийклмнопярстувщьыз"
_LATIN_TO_CYRILLIC = str.maketrans(
    ascii_lowercase + ascii_lowercase.upper(), _CYRILLIC_LETTERS + _CYRILLIC_LETTERS.upper()
)
_UNTRANSLATED_PATTERN = re.compile(r"({\w+}|`[^`]*`)")


def pseudolocalize_text(text):
    return "".join(
        part if _UNTRANSLATED_PATTERN.fullmatch(part) else part.translate(_LATIN_TO_CYRILLIC)
        for part in _UNTRANSLATED_PATTERN.split(text)
    )


@pytest.fixture
def pseudo_language(tmp_path, monkeypatch):
    """Register a catalogue that translates every message into Cyrillic letters, and yield its code."""
    catalogue = Catalog(PSEUDO_LANGUAGE_CODE, fuzzy=False)
    for message in extract_messages():
        if message.id:
            translation = (
                (pseudolocalize_text(message.id[1]),) * 3
                if message.pluralizable
                else pseudolocalize_text(message.id)
            )
            catalogue.add(message.id, translation, context=message.context)
    with (tmp_path / "pseudo.po").open("wb") as file:
        write_po(file, catalogue)
    monkeypatch.setitem(CATALOGUE_PATHS, PSEUDO_LANGUAGE_CODE, tmp_path / "pseudo.po")
    yield PSEUDO_LANGUAGE_CODE
    catalogues.load_language.cache_clear()


def find_latin_words(text):
    """Return the Latin words in `text`, excluding commands, Discord markup, cards and language names."""
    names = "|".join(
        re.escape(catalogues.load_language(code).name) for code in catalogues.get_language_codes()
    )
    return re.findall(
        r"[A-Za-z]{2,}",
        re.sub(rf"`[^`\n]+`|<t:[^>]+>|<:\w+:\d+>|https://\S+|\b[AJQKT][cdhs]\b|{names}", "", text),
    )


async def test_all_text_is_translated_through_the_catalogue(pseudo_language, harness, monkeypatch):
    walkthrough, original_draw_text = Walkthrough(harness, pseudo_language), Canvas.draw_text

    def record_draw_text(canvas, position, text, *style, **options):
        drawn_texts.add(text)
        original_draw_text(canvas, position, text, *style, **options)

    drawn_texts = set()
    monkeypatch.setattr(Canvas, "draw_text", record_draw_text)
    await walkthrough.run_scenario()
    assert len(walkthrough.collected_texts) > 400
    assert len(drawn_texts) > 20
    assert {text for text in walkthrough.collected_texts | drawn_texts if find_latin_words(text)} == set()


@pytest.mark.parametrize("code", CATALOGUE_PATHS)
async def test_game_review_and_recap_are_translated(harness, code):
    """Also check Discord's size limits, because simcord rejects any message that exceeds one."""
    walkthrough = Walkthrough(harness, code)
    won_board, review, recap = await walkthrough.run_scenario()
    with use_language(code):
        assert _("New game") != "New game"
        assert _("New game") in won_board.buttons
        assert _("I found no move that would have risked the win.") in review.text
        assert _("Play today's") in recap.buttons
    assert not [text for text in walkthrough.collected_texts if re.search(r"{\w+}", text)]


async def test_command_descriptions_and_choices_are_localized_but_names_are_not(harness):
    def iter_command_nodes(node):
        yield node
        for child in (*node.get("options", ()), *node.get("choices", ())):
            yield from iter_command_nodes(child)

    tree = harness.bot.tree
    for command in tree.get_commands():
        for node in iter_command_nodes(await command.get_translated_payload(tree, tree.translator)):
            is_choice = "value" in node
            translations = node["name_localizations" if is_choice else "description_localizations"]
            assert {"es-ES", "es-419", "pt-BR", "fr", "de", "ru", "ja"} <= translations.keys()
            assert max(map(len, translations.values())) <= 100, translations
            assert is_choice or not node.get("name_localizations")


@pytest.mark.usefixtures("pseudo_language")
async def test_public_messages_use_the_guild_language_and_ephemeral_ones_the_player_language(harness):
    ada, ben = harness.add_player("Ada", manager=True), harness.add_player("Ben")
    panel = await select_setup_option(ada, "Language", PSEUDO_LANGUAGE_CODE)
    await select_setup_option(ada, "No recap", harness.channel, panel=panel)
    assert "Pin that message" in (await ada.tap_buttons("Back", "Post a lobby here", on=panel)).text
    challenge_message, _ = await create_challenge(ada, ben)
    invitation = challenge_message.text
    for player in (ada, ben):
        await player.tap_buttons(pseudolocalize_text("Play"), on=challenge_message)
        await player.resign_game()
    assert "It's a tie" in (await ben.tap_buttons("Who did best")).text
    await win_daily(ben, await create_short_daily(harness, seed=1))
    await harness.advance_clock_to("2026-01-02 01:05")
    lobby, result, _notice, scoreboard, recap = harness.get_channel_messages(harness.channel)
    assert pseudolocalize_text("It's a tie") in result.text
    thumbnail = recap.stored_message.components[0]["accessory"]
    for text in (invitation, lobby.text, result.text, scoreboard.text, recap.text, thumbnail["description"]):
        assert set(find_latin_words(text)) <= {"Ada", "Ben"}
