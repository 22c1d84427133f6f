"""A number that a character keeps track of: wounds, ammunition, money."""

from dataclasses import dataclass

from cubilete.language.text import fold

WoundKind = tuple[str, str]
"""A wound counter's Spanish and English names."""

WOUNDS = ("heridas", "wounds")
BLOWS = ("golpes", "blows")


@dataclass(frozen=True, slots=True)
class Counter:
    name: str
    value: int
    maximum: str | None = None
    """A number or a formula over the sheet's traits."""
    hidden: bool = False
    id: int | None = None


def kind_of(name: str) -> WoundKind | None:
    return next((kind for kind in (WOUNDS, BLOWS) if fold(name) in kind), None)
