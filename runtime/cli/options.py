"""Options that several commands share."""

from collections.abc import Collection
from typing import Annotated, Any

import typer

from engine.variants import VARIANTS


def build_choice_option(names: Collection[str]) -> Any:
    def validate_choice(name: str) -> str:
        if name not in names:
            raise typer.BadParameter(f"{name!r} is not one of: {', '.join(names)}.")
        return name

    return typer.Option(callback=validate_choice, help=f"One of: {', '.join(names)}.")


VariantOption = Annotated[str, build_choice_option(VARIANTS)]
BudgetOption = Annotated[int, typer.Option(min=1, max=10**9, help="The most states to search for one deck.")]
