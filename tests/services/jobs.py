"""Jobs that inspect their worker. They are in a separate module, so that the worker imports no tests."""

import os
import sys

from locales import get_language


def get_loaded_modules():
    return os.getpid(), set(sys.modules)


def get_language_code():
    return get_language().code
