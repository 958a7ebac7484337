"""Font loading, glyph coverage and line wrapping."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import cache, lru_cache
from importlib.resources import files
from itertools import combinations, pairwise

from PIL import ImageFont

from locales import get_language, use_language
from locales.catalogues import DEFAULT_LANGUAGE_CODE

CAP_HEIGHT_RATIO = 0.711  # as a fraction of the font size
TEXT_CACHE_SIZE = 96  # maximum entries in each cache of sprites that contain text
MAX_TEXT_LINES = 3
_NONCHARACTER = "\uffff"
_TOKEN_PATTERN = re.compile(r"\([^)]*\)|[^ ]+")  # a word, or a parenthesized phrase

# Decorator that caches sprites containing text. It is bounded because each language adds its own strings.
text_sprite_cache = lru_cache(TEXT_CACHE_SIZE)


@lru_cache(maxsize=16)
def load_font(size: int) -> ImageFont.FreeTypeFont:
    path = files(__package__) / "fonts" / "RobotoCondensed-Bold.ttf"
    return ImageFont.FreeTypeFont(str(path), size, layout_engine=ImageFont.Layout.BASIC)


def is_language_supported() -> bool:
    """Return whether the font covers the current language's script, sampled from the language's name."""
    return all(map(_has_glyph, get_language().name))


def use_supported_language() -> AbstractContextManager[None]:
    """Return a context that keeps the current language if the font supports it, else selects English."""
    return use_language(get_language().code if is_language_supported() else DEFAULT_LANGUAGE_CODE)


def replace_missing_glyphs(text: str) -> str:
    """Replace each character of `text` that the font lacks with a space, to avoid the missing-glyph box."""
    return "".join(character if _has_glyph(character) else " " for character in text)


@cache
def _has_glyph(character: str) -> bool:
    glyph, missing_glyph = (
        bytes(load_font(24).getmask(candidate)) for candidate in (character, _NONCHARACTER)
    )
    return glyph != missing_glyph


def iter_line_wrappings(text: str) -> Iterator[list[str]]:
    """Yield every split of `text` into at most `MAX_TEXT_LINES` lines, fewest lines first."""
    words = _TOKEN_PATTERN.findall(text)
    for break_count in range(MAX_TEXT_LINES):
        for break_indexes in combinations(range(1, len(words)), break_count):
            yield [" ".join(words[start:stop]) for start, stop in pairwise((0, *break_indexes, len(words)))]
