"""Structured logging to standard error, with secrets redacted."""

import json
import logging
import re
from datetime import UTC, datetime

from sqlalchemy import exc

from data.errors import summarize_error

# Any other attribute of a log record was passed in `extra=`.
_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}
_SECRET_PATTERN = re.compile(
    r"""
      (/(?:webhooks|interactions)/\d+/) [\w.-]+  # an interaction's token in a URL
    | (://[^\s:/@]*:) \S+ (?=@)                  # a password in a URL
    | (\bpassword=) [^\s&'"]+
    """,
    re.VERBOSE,
)
_REDACTION_MASK = "***"
# discord.py logs these at every start, about features that the bot deliberately doesn't use.
_SUPPRESSED_WARNINGS = (
    "Guilds intent seems to be disabled",
    "PyNaCl is not installed",
    "davey is not installed",
)
OUTAGE_LOG_INTERVAL = 600  # seconds between two log lines about the same database error


class DatabaseOutageFilter(logging.Filter):
    """A filter that logs a database outage once per `OUTAGE_LOG_INTERVAL`, without a traceback.

    An unreachable, full or locked database fails every interaction, which would flood the log.
    """

    def __init__(self) -> None:
        super().__init__()
        self._logged_at = dict[str, float]()  # by reason

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if not isinstance(error, exc.OperationalError | exc.TimeoutError):
            return True
        reason = summarize_error(getattr(error, "orig", None) or error)
        self._logged_at = {
            logged_reason: logged_at
            for logged_reason, logged_at in self._logged_at.items()
            if record.created - logged_at < OUTAGE_LOG_INTERVAL
        }
        if reason in self._logged_at:
            return False
        self._logged_at[reason] = record.created
        record.msg = "The database is failing, so interactions get an error message until it recovers: %s"
        record.args = (reason,)
        record.exc_info = None
        return True


class RedactingFormatter(logging.Formatter):
    """A text or JSON formatter that masks the bot token, interaction tokens and passwords."""

    def __init__(self, token: str, *, as_json: bool) -> None:
        super().__init__()
        self._token, self._as_json = token, as_json

    def format(self, record: logging.LogRecord) -> str:
        timestamp = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        message = self._redact_secrets(record.getMessage())
        fields = {
            name: value if isinstance(value, int | float | None) else self._redact_secrets(str(value))
            for name, value in vars(record).items()
            if name not in _STANDARD_FIELDS
        }
        exception_field = (
            {"exception": self._redact_secrets(self.formatException(record.exc_info))}
            if record.exc_info
            else {}
        )
        if self._as_json:
            base_fields = {
                "time": timestamp,
                "level": record.levelname,
                "logger": record.name,
                "message": message,
            }
            return json.dumps(base_fields | fields | exception_field)
        formatted_fields = "".join(f" {name}={value}" for name, value in fields.items())
        return "\n".join(
            (
                f"{timestamp} {record.levelname} {record.name}: {message}{formatted_fields}",
                *exception_field.values(),
            )
        )

    def _redact_secrets(self, text: str) -> str:
        return _SECRET_PATTERN.sub(rf"\1\2\3{_REDACTION_MASK}", text).replace(self._token, _REDACTION_MASK)


def configure_logging(level: str, token: str, *, as_json: bool) -> None:
    """Log records of `level` and above to standard error with `token` redacted, as JSON if `as_json`."""
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(token, as_json=as_json))
    handler.addFilter(lambda record: not str(record.msg).startswith(_SUPPRESSED_WARNINGS))
    handler.addFilter(DatabaseOutageFilter())
    level_number = logging.getLevelNamesMapping()[level.upper()]
    # Libraries stay above DEBUG, at which they would log whole payloads, including secret decks.
    logging.basicConfig(level=max(level_number, logging.INFO), handlers=[handler], force=True)
    for package in ("bot", "data", "runtime", "services"):
        logging.getLogger(package).setLevel(level_number)
    logging.getLogger("alembic").setLevel(max(level_number, logging.WARNING))
    logging.captureWarnings(True)
