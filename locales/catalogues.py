"""The supported languages: English, and one for each `.po` file in this directory."""

import re
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import polib

DEFAULT_LANGUAGE_CODE = "en"
LOCALES_DIRECTORY = Path(__file__).parent
CATALOGUE_PATHS = {file.stem: file for file in sorted(LOCALES_DIRECTORY.glob("*.po"))}


class Language(NamedTuple):
    code: str
    name: str  # the language's native name
    catalogue: NullTranslations
    separators: dict[int, str]  # a `str.translate` table from English separators to this language's
    percent_format: str  # such as `{number} %`


def get_language_codes() -> list[str]:
    return [DEFAULT_LANGUAGE_CODE, *CATALOGUE_PATHS]


def match_language(locale: str) -> str:
    """Return the code of the best supported language for a Discord `locale`, such as `es-419`."""
    full_code, base_code = locale.replace("-", "_"), locale.partition("-")[0]
    if full_code in CATALOGUE_PATHS:
        return full_code
    return next(
        (code for code in get_language_codes() if code.partition("_")[0] == base_code), DEFAULT_LANGUAGE_CODE
    )


def resolve_language(code: str | None, default: str) -> str:
    """Return `code`, or `default` if `code` is None or its catalogue has been removed."""
    return code if code in get_language_codes() else default


@cache
def load_language(code: str) -> Language:
    """Load language `code` from its catalogue, including its name and number format.

    Babel's locale data provides the same information but uses 12 MB of memory.
    """
    catalogue = NullTranslations()
    if code in CATALOGUE_PATHS:  # Compiled in memory, so that installation needs no build step.
        catalogue = GNUTranslations(BytesIO(polib.pofile(str(CATALOGUE_PATHS[code])).to_binary()))
    pgettext = catalogue.pgettext
    # Translators: the name of your language, in your language.
    name = pgettext("language", "English")
    # Translators: these digits, with your language's marks for thousands and for decimals.
    example = pgettext("number", "1,234.5")
    percent_format = pgettext("number", "{number}%")
    return Language(code, name, catalogue, _parse_separators(example), percent_format)


def _parse_separators(example: str) -> dict[int, str]:
    """Parse the separators from `example`, a translation of 1,234.5. The thousands separator is optional."""
    match = re.fullmatch(r"1(\D*)234(\D)5", example.strip())
    return {ord(","): match[1], ord("."): match[2]} if match else {}
