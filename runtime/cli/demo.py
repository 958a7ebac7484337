"""`pyramid demo`."""

from importlib.util import find_spec
from typing import Annotated

import typer

from .errors import exit_on_error


def run_demo(
    port: Annotated[int, typer.Option(min=0, max=65535, help="On 127.0.0.1; 0 takes a free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
) -> None:
    """Play in a simulated server in the browser, with no token."""
    with exit_on_error(ModuleNotFoundError):
        if not all(map(find_spec, ("simcord", "linkify_it"))):
            raise ModuleNotFoundError(
                'The demo needs its extra. In the project\'s directory, run: pip install ".[demo]"'
            )

    import asyncio
    import webbrowser

    from runtime.demo import serve_demo
    from runtime.settings import InvalidSettingsError
    from runtime.signals import run_until_signal
    from services.workers.pool import compile_solver

    def open_demo_url(url: str) -> None:
        typer.echo(f"Open {url}\nPress Play there. Ctrl+C ends the demo.")
        if browser:
            # In a thread, because a text-mode browser blocks until it is closed.
            asyncio.get_running_loop().run_in_executor(None, webbrowser.open, url)

    async def compile_and_serve() -> None:
        await compile_solver()
        await serve_demo(port, open_demo_url)

    with exit_on_error(InvalidSettingsError):
        asyncio.run(run_until_signal(compile_and_serve()))
