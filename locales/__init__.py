"""Translation of all player-facing text. Each message is a whole sentence.

The current language is a context variable, so concurrent asyncio tasks cannot change each other's.
Placeholders are named in braces, and integer values are formatted with the language's separators.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from .catalogues import DEFAULT_LANGUAGE_CODE, Language, load_language

_CURRENT_LANGUAGE = ContextVar("language", default=DEFAULT_LANGUAGE_CODE)


def get_language() -> Language:
    return load_language(_CURRENT_LANGUAGE.get())


def set_language(code: str) -> None:
    """Set the current language to `code` for the rest of the running task."""
    _CURRENT_LANGUAGE.set(code)


@contextmanager
def use_language(code: str) -> Iterator[None]:
    token = _CURRENT_LANGUAGE.set(code)
    try:
        yield
    finally:
        _CURRENT_LANGUAGE.reset(token)


def N_(message: str) -> str:  # noqa: N802 (the gettext convention)
    """Mark `message` for extraction without translating it. Pass it to `_` where it is displayed."""
    return message


def _(message: str, /, **values: object) -> str:
    return _interpolate_values(get_language().catalogue.gettext(message), values)


def pgettext(context: str, message: str, /, **values: object) -> str:
    """Translate `message` in `context`, which disambiguates a short message with several meanings.

    `values` are interpolated into the placeholders.
    """
    return _interpolate_values(get_language().catalogue.pgettext(context, message), values)


def ngettext(singular: str, plural: str, n: int, /, **values: object) -> str:
    """Translate `singular` or `plural` according to `n`, which also replaces the `{n}` placeholder.

    `values` are interpolated into the other placeholders.
    """
    return _interpolate_values(get_language().catalogue.ngettext(singular, plural, n), values | {"n": n})


def format_number(value: float, decimals: int = 0) -> str:
    return f"{value:,.{decimals}f}".translate(get_language().separators)


def format_percent(fraction: float, decimals: int = 0) -> str:
    """Format `fraction` as a percentage that rounds to 0% or 100% only if it is exactly 0 or 1."""
    step = 10**-decimals
    percentage = min(max(100 * fraction, step), 100 - step) if 0 < fraction < 1 else 100 * fraction
    return get_language().percent_format.format(number=format_number(percentage, decimals))


def _interpolate_values(text: str, values: dict[str, object]) -> str:
    if not values:
        return text
    return text.format_map(
        {name: format_number(value) if isinstance(value, int) else value for name, value in values.items()}
    )
