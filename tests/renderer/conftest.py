"""Pseudo-localization, loaded from real catalogue files."""

import re
from collections.abc import Callable, Iterator
from math import ceil
from pathlib import Path

import pytest
from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import write_po

import renderer
from locales import catalogues, set_language

MESSAGES = list(extract_from_dir(Path(renderer.__file__).parent))


@pytest.fixture
def set_pseudo_language(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Callable[..., None]]:
    """Yield a function that selects pseudo-language `code`, padding messages with `letter` by `expansion`."""

    def set_language_override(code: str, letter: str, expansion: float = 0.4) -> None:
        def pad_message(message: str) -> str:
            return message + letter * ceil(expansion * len(re.sub(r"{\w+}", "", message)))

        catalogue = Catalog(code, fuzzy=False)
        for _file, _line, message, _comments, context in MESSAGES:
            is_plural = isinstance(message, tuple)
            translation = (
                (pad_message(message[1]),) * catalogue.num_plurals if is_plural else pad_message(message)
            )
            catalogue.add(message, translation, context=context)
        catalogue.add("English", letter * 5, context="language")
        with (tmp_path / f"{code}.po").open("wb") as file:
            write_po(file, catalogue)
        monkeypatch.setitem(catalogues.CATALOGUE_PATHS, code, Path(file.name))
        catalogues.load_language.cache_clear()
        set_language(code)

    yield set_language_override
    set_language(catalogues.DEFAULT_LANGUAGE_CODE)
    catalogues.load_language.cache_clear()
