"""The bot as a subprocess."""

import asyncio
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from .polling import TIMEOUT_SECONDS, wait_until

_CHILD_SCRIPT_PATH = Path(__file__).with_name("child.py")
_PROJECT_ROOT = Path(__file__).parents[2]


def get_clean_environment():
    """Return the environment without the settings and proxies of a developer's real bot."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith(("PYRAMID_", "DISCORD_")) and not name.upper().endswith("_PROXY")
    }


class BotProcess:
    def __init__(self, process):
        self._process, self.pid = process, process.pid
        self._output = bytearray()
        self._reader = asyncio.create_task(self._read_output())

    @classmethod
    async def start_process(cls, discord, module, arguments, settings, python=None):
        environment = get_clean_environment() | {
            "DISCORD_TOKEN": discord.token,
            "PYRAMID_DATABASE": discord.database,
            "PYTHONPATH": _PROJECT_ROOT,
            **settings,
        }
        python = python or sys.executable
        command = (python, "-P", _CHILD_SCRIPT_PATH, discord.api_url, discord.gateway_url, module, *arguments)
        process = await asyncio.create_subprocess_exec(
            *command,
            cwd=discord.directory,
            env={name: str(value) for name, value in environment.items() if value is not None},
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            start_new_session=True,  # so that its workers can be killed with it
        )
        return cls(process)

    async def _read_output(self):
        while chunk := await self._process.stdout.read(1 << 16):
            self._output += chunk

    @property
    def output(self):
        return self._output.decode(errors="replace")

    @property
    def is_running(self):
        return self._process.returncode is None

    async def wait_for_condition(self, condition):
        """Wait until `condition()` is true. Fail with the process's output if it exits first."""
        await wait_until(lambda: condition() or self._reader.done())
        assert condition(), f"The process exited:\n{self.output}"

    async def wait_for_exit(self):
        """Return the exit status, once the process and its workers have closed their output."""
        await asyncio.wait_for(asyncio.shield(self._reader), TIMEOUT_SECONDS)
        return await self._process.wait()

    def send_signal(self, signal_number):
        self._process.send_signal(signal_number)

    async def stop_process(self):
        self.send_signal(signal.SIGTERM)
        return await self.wait_for_exit()

    async def kill_process_group(self):
        """Send SIGKILL to the process and its workers."""
        if not self._reader.done():
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
        await self.wait_for_exit()
