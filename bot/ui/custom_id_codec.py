"""Serialization of custom ids: typed records, encoded as a name and fields separated by colons."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from types import NoneType
from typing import Any, ClassVar, dataclass_transform, get_args

from engine.variants import VARIANTS, Variant

_PARSERS_BY_TYPE: dict[Any, Callable[[str], Any]] = {
    bool: {"1": True, "0": False}.__getitem__,
    Variant: VARIANTS.__getitem__,
}
_CLASSES_BY_NAME: dict[str, type[CustomId]] = {}


@dataclass_transform(frozen_default=True)
class CustomId:
    name: ClassVar[str]
    # The cached game holds the player's preferences, so the router doesn't load them.
    is_board_button: ClassVar[bool] = False
    # Players tap the button repeatedly, so the command rate limit doesn't apply.
    skips_command_limit: ClassVar[bool] = False
    _field_parsers: ClassVar[dict[str, Callable[[str], Any]]]

    def __init_subclass__(cls, name: str = "") -> None:
        cls.name = name
        cls._field_parsers = {
            field.name: _get_field_parser(field.type)
            for field in fields(dataclass(frozen=True)(cls))  # type: ignore[arg-type]
        }
        if name:
            assert _CLASSES_BY_NAME.setdefault(name, cls) is cls

    def __str__(self) -> str:
        values = [_serialize_field(getattr(self, field)) for field in self._field_parsers]
        return ":".join([self.name, *values]).rstrip(":")


def parse_custom_id(text: str) -> CustomId | None:
    """Parse `text`, or return None if it is not a custom id of this release."""
    name, *values = text.split(":")
    try:
        id_class = _CLASSES_BY_NAME[name]
        parsers = id_class._field_parsers.values()
        return id_class(*[parse(value) for parse, value in zip(parsers, values, strict=False)])
    except KeyError, TypeError, ValueError:
        return None


def _serialize_field(value: object) -> str:
    if isinstance(value, int):
        return f"{value:d}"
    return "" if value is None else value.id if isinstance(value, Variant) else str(value)


def _get_field_parser(field_type: Any) -> Callable[[str], Any]:
    if NoneType in (union_members := get_args(field_type)):
        parse = _get_field_parser(union_members[0])
        return lambda text: parse(text) if text else None
    return _PARSERS_BY_TYPE.get(field_type, field_type)
