"""A shim that delays every fsync of one process. Requires Linux and a C compiler.

with simulate_slow_disk(0.020) as environment:
    await discord.start_bot(**environment)
"""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

_SHIM_SOURCE = """
#include <sys/syscall.h>
#include <unistd.h>
int fsync(int file) { usleep(DELAY); return syscall(SYS_fsync, file); }
int fdatasync(int file) { usleep(DELAY); return syscall(SYS_fdatasync, file); }
"""


@contextmanager
def simulate_slow_disk(seconds: float) -> Iterator[dict[str, str]]:
    """Yield the environment variables that add `seconds` of latency to each disk sync of a process."""
    with TemporaryDirectory() as directory:
        library = str(Path(directory, "slow_disk.so"))
        command = ["cc", "-shared", "-fPIC", f"-DDELAY={round(seconds * 1e6)}", "-o", library, "-xc", "-"]
        subprocess.run(command, input=_SHIM_SOURCE, text=True, check=True)
        yield {"LD_PRELOAD": library}
