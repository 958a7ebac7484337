from typer.testing import CliRunner

from runtime import __version__
from runtime.cli import app


def test_version_option_prints_the_version_without_a_subcommand():
    result = CliRunner().invoke(app, ["--version"])
    assert (result.exit_code, result.output) == (0, f"pyramid {__version__}\n")
