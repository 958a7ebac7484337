"""A real PgBouncer in transaction mode, with so few connections that clients must share them."""

import os
import shutil
import subprocess
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import pytest
from sqlalchemy import make_url

from tests.loopback.polling import wait_until

from .monitoring import find_free_port

_CONFIG_TEMPLATE = """
[databases]
{url.database} = host={url.host} port={server_port} user={url.username} {password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
"""


@asynccontextmanager
async def run_pgbouncer(postgres_url):
    """Run PgBouncer in front of `postgres_url`, and yield its connection URL."""
    executable = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if not executable and not os.environ.get("CI"):
        pytest.skip("install pgbouncer to play through it")
    url, port = make_url(postgres_url), find_free_port()
    pooled_url = url.set(host="127.0.0.1", port=port).render_as_string(hide_password=False)
    password = f"password='{url.password}'" if url.password else ""

    def can_connect():
        with suppress(psycopg.OperationalError), psycopg.connect(pooled_url):
            return True

    with TemporaryDirectory() as directory:
        config_path = Path(directory, "pgbouncer.ini")
        config_path.write_text(
            _CONFIG_TEMPLATE.format(url=url, server_port=url.port or 5432, password=password, port=port)
        )
        user_arguments = ["--user", "nobody"] if os.geteuid() == 0 else []
        with subprocess.Popen([executable, "--quiet", *user_arguments, config_path]) as process:
            try:
                await wait_until(can_connect)
                yield pooled_url
            finally:
                process.terminate()
