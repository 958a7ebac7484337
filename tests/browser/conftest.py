import os

import pytest

from ..bot.conftest import ada, application, harness, simcord_bot
from .demo import CHROMIUM_PATH

__all__ = ["ada", "application", "harness", "simcord_bot"]


@pytest.fixture
def chromium():
    if CHROMIUM_PATH is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on PATH")
