"""Catalogue checks. After changing a message, run `python -m locales.update` and translate the gaps."""

import ast
import re
from collections import Counter
from string import Formatter

import pytest

from locales import format_number, format_percent, ngettext, use_language
from locales.catalogues import CATALOGUE_PATHS, LOCALES_DIRECTORY, load_language, match_language
from locales.update import SOURCE_PACKAGES, TEMPLATE_PATH, extract_messages, read_catalogue

SOURCE_MESSAGES = extract_messages()
parametrize_catalogues = pytest.mark.parametrize("code", CATALOGUE_PATHS)


def get_message_keys(catalogue):
    return {(message.context, message.id) for message in catalogue if message.id}


def get_plural_forms(text):
    return list(text) if isinstance(text, tuple | list) else [text]


def extract_invariants(text):
    """Return what a translation of `text` must preserve: placeholders, code spans and bold markers."""
    placeholders = {name for _, name, _, _ in Formatter().parse(text) if name is not None}
    return placeholders, Counter(re.findall("`[^`]*`", text)), text.count("**")


def test_template_matches_the_source_messages():
    assert get_message_keys(read_catalogue(TEMPLATE_PATH)) == get_message_keys(SOURCE_MESSAGES)


def test_every_message_is_extracted_and_given_its_placeholders():
    message_ids = {form for message in SOURCE_MESSAGES for form in get_plural_forms(message.id)}
    calls = [
        node
        for package in SOURCE_PACKAGES
        for file in (LOCALES_DIRECTORY.parent / package).rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("_", "N_", "ngettext", "pgettext")
    ]
    assert len(calls) > 500
    for call in calls:
        name, message = call.func.id, call.args[call.func.id in ("pgettext", "ngettext")]
        assert not isinstance(message, ast.JoinedStr | ast.BinOp), ast.unparse(call)
        if isinstance(message, ast.Constant):
            assert message.value in message_ids
            keywords = {keyword.arg for keyword in call.keywords} | ({"n"} if name == "ngettext" else set())
            if name != "N_" and None not in keywords and message.value != "{number}%":
                assert extract_invariants(message.value)[0] <= keywords, message.value


@parametrize_catalogues
def test_catalogue_has_no_missing_fuzzy_or_obsolete_entries(code):
    catalogue = read_catalogue(CATALOGUE_PATHS[code])
    assert get_message_keys(catalogue) == get_message_keys(SOURCE_MESSAGES)
    assert not catalogue.obsolete
    assert [m.id for m in catalogue if m.id and (m.fuzzy or not all(get_plural_forms(m.string)))] == []
    assert {len(m.string) for m in catalogue if m.pluralizable} == {catalogue.num_plurals}


@parametrize_catalogues
def test_translations_preserve_placeholders_code_spans_and_bold(code):
    differing = [
        text
        for message in read_catalogue(CATALOGUE_PATHS[code])
        for text in get_plural_forms(message.string)
        if message.id and extract_invariants(text) != extract_invariants(get_plural_forms(message.id)[-1])
    ]
    assert differing == []


@pytest.mark.parametrize(
    ("locale", "code"),
    [
        *[("es-419", "es"), ("es-ES", "es"), ("pt-BR", "pt_BR"), ("pt", "pt_BR"), ("ja", "ja")],
        *[("en-GB", "en"), ("ko", "en"), ("zh-TW", "en"), ("", "en")],
    ],
)
def test_locale_matches_its_language_or_falls_back_to_english(locale, code):
    assert match_language(locale) == code


@pytest.mark.parametrize(
    ("code", "name", "expected"),
    [
        ("en", "English", "12,345.7 99.5%"),
        ("de", "Deutsch", "12.345,7 99,5\u00a0%"),
        ("fr", "Français", "12\u202f345,7 99,5\u202f%"),
        ("ru", "Русский", "12\u00a0345,7 99,5\u00a0%"),
        ("ja", "日本語", "12,345.7 99.5%"),
    ],
)
def test_numbers_use_the_language_format(code, name, expected):
    with use_language(code):
        assert (load_language(code).name, f"{format_number(12345.67, 1)} {format_percent(200 / 201, 1)}") == (
            name,
            expected,
        )


@pytest.mark.parametrize(
    ("example", "expected"),
    [("1234,5", "12345,7"), ("1'234.5 ", "12'345.7"), ("1.234,5", "12.345,7"), ("no digits", "12,345.7")],
)
def test_separators_are_parsed_from_the_example_and_are_never_digits(
    tmp_path, monkeypatch, example, expected
):
    (file := tmp_path / "it.po").write_text(f'msgctxt "number"\nmsgid "1,234.5"\nmsgstr "{example}"\n')
    monkeypatch.setitem(CATALOGUE_PATHS, "it", file)
    with use_language("it"):
        actual = format_number(12345.67, 1)
    load_language.cache_clear()
    assert actual == expected


def test_percentages_never_round_to_0_or_100():
    assert [format_percent(fraction) for fraction in (0, 1 / 201, 200 / 201, 1)] == [
        "0%",
        "1%",
        "99%",
        "100%",
    ]
    assert format_percent(0.99999, 1) == "99.9%"


def test_russian_uses_three_plural_forms():
    with use_language("ru"):
        moves = [ngettext("{n} move", "{n} moves", n) for n in (1, 2, 5, 11, 21)]
    assert moves == ["1 ход", "2 хода", "5 ходов", "11 ходов", "21 ход"]
