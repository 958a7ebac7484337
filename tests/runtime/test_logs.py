import json
import logging
import sys

import pytest
from sqlalchemy.exc import OperationalError

from runtime.logs import DatabaseOutageFilter, RedactingFormatter


def build_log_record(text):
    try:
        raise RuntimeError(text)
    except RuntimeError:
        fields = {"msg": "failed: %s", "args": (text,), "exc_info": sys.exc_info(), "where": text, "game": 7}
    return logging.makeLogRecord(fields)


@pytest.mark.parametrize("as_json", [False, True])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Bot my.own.token", "Bot ***"),
        ("POST /api/v10/interactions/12/hunter2/callback", "POST /api/v10/interactions/12/***/callback"),
        ("url='/webhooks/34/hunter2'", "url='/webhooks/34/***'"),
        ("postgresql://bot:p@ss/hunter2@db/games", "postgresql://bot:***@db/games"),
        ("postgresql://db/games?password=hunter2&ssl=1", "postgresql://db/games?password=***&ssl=1"),
    ],
)
def test_secrets_are_redacted_in_the_message_fields_and_traceback(text, expected, as_json):
    line = RedactingFormatter("my.own.token", as_json=as_json).format(build_log_record(text))
    assert line.count(expected) == 3
    assert text not in line


def test_a_json_record_is_one_line_with_its_fields():
    line = RedactingFormatter("token", as_json=True).format(build_log_record("two\nlines"))
    assert "\n" not in line
    record = json.loads(line)
    assert (record["message"], record["game"]) == ("failed: two\nlines", 7)
    assert record["exception"].startswith("Traceback")


def test_database_outage_is_logged_once_per_interval_and_other_errors_always():
    def format_record_if_logged(error, second):
        record = logging.makeLogRecord({"msg": "failed", "exc_info": (type(error), error, None)})
        record.created = second
        return outage_filter.filter(record) and RedactingFormatter("token", as_json=False).format(record)

    outage_filter = DatabaseOutageFilter()
    outage_error = OperationalError("SELECT 1", {}, OSError("connection refused\nIs it up?"))
    assert format_record_if_logged(outage_error, 0).endswith("until it recovers: connection refused")
    assert [bool(format_record_if_logged(outage_error, second)) for second in (1, 599, 601, 602)] == [
        False,
        False,
        True,
        False,
    ]
    assert all("KeyError" in format_record_if_logged(KeyError(), second) for second in (602, 603))
