"""Settings, loaded from the environment or from `.env` in the working directory."""

import logging
import os
import re
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import (
    BeforeValidator,
    Field,
    HttpUrl,
    PositiveInt,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

_ENV_PREFIX = "PYRAMID_"
_TOKEN_VARIABLE = "DISCORD_TOKEN"
_ENV_FILE, _ENV_FILE_ENCODING = Path(".env"), "utf-8-sig"
# `docker run --env-file` leaves quotes and comments in a value.
_QUOTED_VALUE_PATTERN = re.compile(r"""(["'])(.*)\1(?:\s+#.*)?""")
# Patterns of invalid PYRAMID_DATABASE values, with hints. As a path, each would create an empty database.
_INVALID_PATH_HINTS = {
    r"""^["'`‘’“”]|["'`‘’“”]$""": "remove the stray quotation mark",
    r"\s#": "put the comment on a line of its own",
    r"[\x00-\x1f]": "it has a control character; put a path with backslashes in single quotes",
    r"^(\$|%\w+%)": "it names an unexpanded variable; write the value itself",
    r"^(?!.*://)(:|=|[\w+]{2,}:|.*\b(host|dbname)=)": "write a file's path, or postgresql://user:password@host/name",
}
# Variables that only look like settings: the tests' own, and those that Kubernetes sets for a service.
_IGNORED_VARIABLE_PATTERN = re.compile(r"PYRAMID_(TEST_|(\w+_)?(SERVICE_(HOST|PORT)|PORT_\d|PORT=tcp:))")
_SETTING_LINE_PATTERN = re.compile(r"\s*(?:export\s+)?((?:PYRAMID|DISCORD)_\w+)", re.IGNORECASE)
_MAX_URL_LENGTH = 512
_LOWERCASE_VALIDATOR = BeforeValidator(lambda text: text.strip().lower())

TOKEN_LOCATION_HINT = "the Bot page of your application at https://discord.com/developers/applications"


class InvalidSettingsError(Exception):
    """A configuration error. The message names the setting but not its value, which may be secret."""


def _get_default_database_path() -> str:
    return str(user_data_path("pyramid-solitaire-bot", appauthor=False) / "pyramid.db")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=_ENV_PREFIX,
        env_file=_ENV_FILE,
        env_file_encoding=_ENV_FILE_ENCODING,
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
    )

    token: SecretStr | None = Field(default=None, validation_alias=_TOKEN_VARIABLE)
    database: str = Field(default_factory=_get_default_database_path, min_length=1, repr=False)
    privacy_url: str | None = None
    shard_count: PositiveInt | None = None
    shards: Annotated[range | None, NoDecode] = None
    workers: PositiveInt = 1
    log_level: Annotated[Literal["debug", "info", "warning", "error"], _LOWERCASE_VALIDATOR] = "info"
    log_format: Annotated[Literal["text", "json"], _LOWERCASE_VALIDATOR] = "text"
    monitor_host: str = "127.0.0.1"
    monitor_port: int | None = Field(default=None, ge=1, le=65535)

    @property
    def sqlite_file(self) -> Path | None:
        return None if "://" in self.database else Path(self.database)

    @model_validator(mode="before")
    @classmethod
    def _unquote_values(cls, values: dict[str, Any]) -> dict[str, Any]:
        unquoted_values = {
            name: _strip_quotes(value) if isinstance(value, str) else value for name, value in values.items()
        }
        return {name: value for name, value in unquoted_values.items() if value != ""}

    @field_validator("token")
    @classmethod
    def _normalize_token(cls, token: SecretStr | None) -> SecretStr | None:
        if token is None:
            return None
        stripped_token = token.get_secret_value().strip().removeprefix("Bot ")
        if not re.fullmatch(r"[\w.-]+", stripped_token, re.ASCII):
            raise ValueError(f"it has characters that no token has; copy it again from {TOKEN_LOCATION_HINT}")
        return SecretStr(stripped_token)

    @field_validator("database")
    @classmethod
    def _validate_database_location(cls, location: str) -> str:
        for pattern, hint in _INVALID_PATH_HINTS.items():
            if re.search(pattern, location):
                raise ValueError(hint)
        try:
            return str(Path(location).expanduser()) if location.startswith("~") else location
        except RuntimeError:
            raise ValueError("there is no such home directory; write the absolute path") from None

    @field_validator("privacy_url")
    @classmethod
    def _validate_privacy_url(cls, text: str | None) -> str | None:
        if text is None:
            return None
        try:
            url = str(HttpUrl(text))
        except ValidationError:
            raise ValueError("write an absolute URL, as in https://example.org/privacy") from None
        if len(url) > _MAX_URL_LENGTH:
            raise ValueError(f"Discord accepts URLs of at most {_MAX_URL_LENGTH} characters")
        return url

    @field_validator("shards", mode="before")
    @classmethod
    def _parse_shard_range(cls, text: str | None, info: ValidationInfo) -> range | None:
        if text is None:
            return None
        if not (match := re.fullmatch(r"\s*(\d+)\s*(?:-\s*(\d+)\s*)?", text)):
            raise ValueError("write one shard or a range of them, as in 2 or 0-3")
        first, last = int(match[1]), int(match[2] or match[1])
        if not (shard_count := info.data.get("shard_count")):
            raise ValueError(f"set {_ENV_PREFIX}SHARD_COUNT too, to the number of shards in all processes")
        if not first <= last < shard_count:
            raise ValueError(f"the range must be ascending and within 0-{shard_count - 1}")
        return range(first, last + 1)


def _strip_quotes(value: str) -> str:
    match = _QUOTED_VALUE_PATTERN.fullmatch(value.strip())
    return (match[2] if match else value).strip()


def _read_env_file() -> dict[str, str]:
    """Return the variables in `.env`.

    Raise `InvalidSettingsError` for a malformed setting line, which python-dotenv would skip.
    """
    if not _ENV_FILE.is_file():  # .env may be a virtual environment's directory
        return {}
    logging.getLogger("dotenv").setLevel(logging.ERROR)  # its warning would repeat our message
    values = dotenv_values(_ENV_FILE, encoding=_ENV_FILE_ENCODING)
    for line_number, line in enumerate(_ENV_FILE.read_text(_ENV_FILE_ENCODING).splitlines(), 1):
        if (setting := _SETTING_LINE_PATTERN.match(line)) and values.get(setting[1]) is None:
            raise InvalidSettingsError(
                f"Can't read line {line_number} of .env. Write it as NAME=value, and close any quotes."
            )
    return {name: value or "" for name, value in values.items()}


def _reject_unknown_settings(variables: dict[str, str]) -> None:
    """Raise `InvalidSettingsError` if a name in `variables` resembles a setting but is unknown."""
    known_names = [_ENV_PREFIX + field.upper() for field in Settings.model_fields if field != "token"]
    for raw_name, value in variables.items():
        name = raw_name.upper()
        if name in known_names or _IGNORED_VARIABLE_PATTERN.match(f"{name}={value}"):
            continue
        if name.startswith(_ENV_PREFIX) or get_close_matches(name, known_names, cutoff=0.9):
            suggestions = get_close_matches(name, [*known_names, _TOKEN_VARIABLE], cutoff=0.8)
            hint = (
                f"Did you mean {suggestions[0]}?"
                if suggestions
                else f"There are {', '.join([_TOKEN_VARIABLE, *known_names])}."
            )
            raise InvalidSettingsError(f"{raw_name} is not a setting. {hint}")


def load_settings() -> Settings:
    """Load and validate the settings. Raise `InvalidSettingsError` for the first invalid setting."""
    try:
        _reject_unknown_settings(_read_env_file() | dict(os.environ))
        return Settings()
    except UnicodeDecodeError:
        raise InvalidSettingsError(".env is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise InvalidSettingsError(f"Can't read .env: {error.strerror}. Let this user read it.") from None
    except ValidationError as error:
        first_error = error.errors()[0]
        field = str(first_error["loc"][0])
        name = field if field == _TOKEN_VARIABLE else _ENV_PREFIX + field.upper()
        raise InvalidSettingsError(
            f"{name} is not valid: {first_error['msg'].removeprefix('Value error, ')}."
        ) from None
