import os
from pathlib import Path

import pytest

from runtime.settings import InvalidSettingsError, Settings, load_settings
from tests.loopback.process import get_clean_environment

PROJECT_ROOT = Path(__file__).parents[2]


@pytest.fixture
def env_file(tmp_path, monkeypatch):
    for name in set(os.environ) - set(get_clean_environment()):
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    return tmp_path / ".env"


@pytest.mark.parametrize(
    "text",
    [
        "DISCORD_TOKEN=abc.d-e_f",
        "\ufeffDISCORD_TOKEN=abc.d-e_f\r\nPYRAMID_WORKERS=\r\n",
        "export DISCORD_TOKEN = 'abc.d-e_f'  # mine\nOTHER_PROGRAM=1",
        'OTHER_KEY="two\nlines"\n# PYRAMID_WORKERS: later\nDISCORD_TOKEN=abc.d-e_f',
        'discord_token=" Bot abc.d-e_f "',
    ],
)
def test_token_is_parsed_from_common_env_file_formats(env_file, text):
    env_file.write_bytes(text.encode())
    assert load_settings().token.get_secret_value() == "abc.d-e_f"


def test_environment_overrides_the_env_file(env_file, monkeypatch):
    env_file.write_text("PYRAMID_WORKERS=2\nPYRAMID_LOG_LEVEL=DEBUG\nPYRAMID_DATABASE=~/games.db")
    monkeypatch.setenv("PYRAMID_WORKERS", "3")
    settings = load_settings()
    assert (settings.workers, settings.log_level) == (3, "debug")
    assert Path(settings.database) == Path.home() / "games.db"


@pytest.mark.parametrize("template", ['"{}"', "'{}'", ' "{}"  # mine\r'])
@pytest.mark.parametrize(
    "database", ["/data/my games.db", "C:\\new\\games.db", "postgresql://a:b@c/d?host=e"]
)
def test_quotes_left_by_docker_are_stripped(env_file, monkeypatch, template, database):
    variables = {
        "DATABASE": database,
        "WORKERS": "2",
        "LOG_LEVEL": "",
        "PRIVACY_URL": "https://example.org/p",
    }
    for name, value in variables.items():
        monkeypatch.setenv(f"PYRAMID_{name}", template.format(value))
    monkeypatch.setenv("DISCORD_TOKEN", template.format("abc"))
    settings = load_settings()
    assert (settings.database, settings.workers, settings.log_level) == (database, 2, "info")
    assert (settings.token.get_secret_value(), settings.privacy_url) == ("abc", "https://example.org/p")


def test_misspelt_variable_is_rejected_but_test_and_kubernetes_variables_are_ignored(env_file, monkeypatch):
    for name in ("TEST_POSTGRES", "PORT", "PORT_9130_TCP_ADDR", "SERVICE_HOST", "DB_SERVICE_PORT"):
        monkeypatch.setenv(f"PYRAMID_{name}", "tcp://10.0.0.1:9130")
    assert load_settings().model_fields_set == set()
    monkeypatch.setenv("PYRAMID_PORT", "9130")
    with pytest.raises(InvalidSettingsError, match="PYRAMID_PORT is not a setting"):
        load_settings()


@pytest.mark.parametrize(("text", "shards"), [("2", [2]), ("4-7", [4, 5, 6, 7]), ("0 - 1", [0, 1])])
def test_shard_ranges_include_both_ends(env_file, text, shards):
    env_file.write_text(f"PYRAMID_SHARD_COUNT=8\nPYRAMID_SHARDS={text}")
    assert list(load_settings().shards) == shards


@pytest.mark.parametrize(
    ("text", "expected_pattern"),
    [
        ("DISCORD_TOKEN=“hunter2”", "DISCORD_TOKEN is not valid"),
        ("PYRAMID_DATABSE=hunter2", "PYRAMID_DATABSE is not a setting. Did you mean PYRAMID_DATABASE"),
        ("piramid_database=hunter2", "piramid_database is not a setting. Did you mean PYRAMID_DATABASE"),
        ("PYRAMID_DISCORD_TOKEN=hunter2", "is not a setting. .*DISCORD_TOKEN"),
        ("PYRAMID_X=hunter2", "PYRAMID_X is not a setting. There are .*PYRAMID_WORKERS"),
        ("# mine\n\nPYRAMID_DATABASE: hunter2", "line 3 of .env"),
        ("PYRAMID_DATABASE='hunter2\nPYRAMID_WORKERS=2", "line 1 of .env"),
        ("PYRAMID_WORKERS=2\nDISCORD_TOKEN", "line 2 of .env"),
        ("OTHER='open\nPYRAMID_DATABASE=hunter2'", "line 2 of .env"),
        ("PYRAMID_DATABASE=“hunter2.db”", "PYRAMID_DATABASE .* quotation mark"),
        ('PYRAMID_DATABASE="C:\\new\\hunter2.db"', "PYRAMID_DATABASE .* single quotes"),
        ("PYRAMID_DATABASE=$DATABASE_URL", "PYRAMID_DATABASE .* variable"),
        ("PYRAMID_DATABASE=host=db password=hunter2", "PYRAMID_DATABASE .* postgresql://"),
        ("PYRAMID_DATABASE=postgresql:/bot:hunter2@db/games", "PYRAMID_DATABASE .* postgresql://"),
        ("PYRAMID_DATABASE=:memory:", "PYRAMID_DATABASE .* a file's path"),
        ("PYRAMID_DATABASE=~hunter2/games.db", "PYRAMID_DATABASE .* home directory"),
        ("PYRAMID_PRIVACY_URL=example.org/privacy", "PYRAMID_PRIVACY_URL .* https://"),
        ("PYRAMID_PRIVACY_URL=ftp://example.org", "PYRAMID_PRIVACY_URL .* https://"),
        ("PYRAMID_WORKERS=0", "PYRAMID_WORKERS is not valid"),
        ("PYRAMID_MONITOR_PORT=hunter2", "PYRAMID_MONITOR_PORT is not valid"),
        ("PYRAMID_LOG_FORMAT=xml", "PYRAMID_LOG_FORMAT is not valid.*'text' or 'json'"),
        ("PYRAMID_SHARDS=0-3", "PYRAMID_SHARDS .* set PYRAMID_SHARD_COUNT"),
        ("PYRAMID_SHARD_COUNT=4\nPYRAMID_SHARDS=0-4", "PYRAMID_SHARDS .* within 0-3"),
        ("PYRAMID_SHARD_COUNT=4\nPYRAMID_SHARDS=0,1", "PYRAMID_SHARDS .* as in 2 or 0-3"),
    ],
)
def test_invalid_value_raises_one_line_that_names_the_setting(env_file, text, expected_pattern):
    env_file.write_bytes(text.encode())
    with pytest.raises(InvalidSettingsError, match=expected_pattern) as error:
        load_settings()
    assert "\n" not in str(error.value)
    assert "hunter2" not in str(error.value)


def test_utf_16_env_file_is_rejected_with_a_hint(env_file):
    env_file.write_text("DISCORD_TOKEN=abc", encoding="utf-16")
    with pytest.raises(InvalidSettingsError, match="Save it again as UTF-8"):
        load_settings()


def test_example_file_is_valid_with_every_line_uncommented(env_file):
    env_file.write_text((PROJECT_ROOT / ".env.example").read_text().replace("#PYRAMID", "PYRAMID"))
    assert load_settings().model_fields_set == set(Settings.model_fields) - {"token"}
