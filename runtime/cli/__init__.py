"""The `pyramid` command. Each subcommand imports its heavy libraries itself, so the others start fast."""

from typing import Annotated

import typer

from runtime import __version__

from .database import back_up_database, restore_database, transfer_to_postgres
from .demo import run_demo
from .odds import measure_odds
from .render import render_deal
from .run import run_bot
from .solve import solve_decks

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_show_locals=False,  # a local variable may hold the token
)


def _print_version(is_requested: bool) -> None:
    if is_requested:
        typer.echo(f"pyramid {__version__}")
        raise typer.Exit


@app.callback()
def parse_global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version and exit.")
    ] = False,
) -> None:
    """Pyramid Solitaire for Discord."""


app.command("run")(run_bot)
app.command("demo")(run_demo)
app.command("render")(render_deal)
app.command("solve")(solve_decks)
app.command("odds")(measure_odds)
app.command("backup")(back_up_database)
app.command("restore")(restore_database)
app.command("transfer")(transfer_to_postgres)
