"""The lines of a sheet or of a table's template."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Weapon:
    """What it lacks is asked for on its first use."""

    name: str
    value: str | None = None
    damage: str | None = None
    ranged: bool = False


@dataclass(frozen=True, slots=True)
class SavedRoll:
    """A line that holds dice, and so has no fixed value."""

    name: str
    dice: str


@dataclass(frozen=True, slots=True)
class Trait:
    """A number, perhaps linked to an attribute, or a formula written with whole trait names."""

    name: str
    number: int | None = None
    formula: str | None = None
    link: str | None = None
    uses: tuple[str, ...] | None = field(default=None, compare=False, repr=False)
    """The traits that the formula names, if that is known without parsing it."""


Part = Trait | SavedRoll | Weapon
"""What takes a line of a sheet."""
