import os

import pytest

from runtime.proxy import get_discord_proxy

PROXY_URL = "http://127.0.0.1:3128"


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"NO_PROXY": "localhost"}, None),
        ({"HTTPS_PROXY": PROXY_URL, "NO_PROXY": "localhost"}, PROXY_URL),
        ({"https_proxy": "127.0.0.1:3128"}, PROXY_URL),
        ({"ALL_PROXY": PROXY_URL}, PROXY_URL),
        ({"HTTP_PROXY": PROXY_URL}, None),
        ({"HTTPS_PROXY": PROXY_URL, "NO_PROXY": "localhost,discord.com"}, None),
        ({"HTTPS_PROXY": PROXY_URL, "NO_PROXY": "*"}, None),
        ({"ALL_PROXY": "socks5://127.0.0.1:1080"}, None),
    ],
)
def test_standard_environment_variables_select_the_proxy(monkeypatch, variables, expected):
    monkeypatch.setattr(os, "environ", variables)
    assert get_discord_proxy() == expected
