"""Update the template and the catalogues from the source: `python -m locales.update [NEW_CODE…]`."""

import sys
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file
from babel.messages.pofile import read_po, write_po

from .catalogues import CATALOGUE_PATHS, LOCALES_DIRECTORY

TEMPLATE_PATH = LOCALES_DIRECTORY / "messages.pot"
SOURCE_PACKAGES = ("locales", "renderer", "services", "bot")  # the packages that contain player-facing text
PROJECT_NAME = "Pyramid Solitaire for Discord"
HEADER_COMMENT = f"# {PROJECT_NAME}."


def extract_messages() -> Catalog:
    """Extract every translatable message in `SOURCE_PACKAGES` into a catalogue."""
    template = Catalog(project=PROJECT_NAME, header_comment=HEADER_COMMENT, fuzzy=False)
    for path in (
        path
        for package in SOURCE_PACKAGES
        for path in sorted((LOCALES_DIRECTORY.parent / package).rglob("*.py"))
    ):
        location = path.relative_to(LOCALES_DIRECTORY.parent).as_posix()
        extracted = extract_from_file(
            "python", path, DEFAULT_KEYWORDS, ["Translators:"], strip_comment_tags=True
        )
        for _line, message_id, comments, context in extracted:
            template.add(message_id, locations=[(location, 0)], auto_comments=comments, context=context)
    return template


def read_catalogue(path: Path) -> Catalog:
    with path.open("rb") as stream:
        return read_po(stream)


def _write_catalogue(catalogue: Catalog, path: Path) -> None:
    with path.open("wb") as stream:
        write_po(stream, catalogue, width=110, ignore_obsolete=True, include_lineno=False)


def update_catalogues(new_codes: list[str]) -> None:
    with redirect_stderr(StringIO()):  # Babel mistakes an f-string among the values for the message
        template = extract_messages()
    _write_catalogue(template, TEMPLATE_PATH)
    for code in {*CATALOGUE_PATHS, *new_codes}:
        empty_catalogue = Catalog(code, project=PROJECT_NAME, header_comment=HEADER_COMMENT, fuzzy=False)
        catalogue = read_catalogue(CATALOGUE_PATHS[code]) if code in CATALOGUE_PATHS else empty_catalogue
        catalogue.update(template)
        _write_catalogue(catalogue, LOCALES_DIRECTORY / f"{code}.po")


if __name__ == "__main__":
    update_catalogues(sys.argv[1:])
