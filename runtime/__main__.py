"""The entry point of `pyramid`, `python -m runtime` and app.py."""


def main(arguments: list[str] | None = None) -> None:
    """Run the command line with `arguments`, by default those of the process."""
    # Every worker process imports the main script again, so a module-level import would cost each one memory.
    from .cli import app

    app(arguments, prog_name="pyramid")


if __name__ == "__main__":
    main()
