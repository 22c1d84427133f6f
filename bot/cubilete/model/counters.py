"""A number that a character keeps track of: wounds, ammunition, money."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Counter:
    name: str
    value: int
    maximum: str | None = None
    """A number or a formula over the sheet's traits."""
    hidden: bool = False
    id: int | None = None
