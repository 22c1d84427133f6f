"""The lines of a sheet, or of a table's template."""

from dataclasses import dataclass, field, replace


@dataclass(frozen=True, slots=True)
class Trait:
    """A number, perhaps linked to an attribute, or a formula written with whole trait names."""

    name: str
    number: int | None = None
    formula: str | None = None
    link: str | None = None
    uses: tuple[str, ...] | None = field(default=None, compare=False, repr=False)
    """The traits that the formula names, if that is known without parsing it."""
    inherited: bool = False
    """The sheet lacks it, and has it from the table's template. Such a line is never stored."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Weapon:
    """What it lacks is asked for on its first use. Copy one with `replace`, or fields get lost."""

    name: str = field(kw_only=False)
    value: str | None = None
    damage: str | None = None
    ranged: bool = False
    ammo: int | None = None
    """How many shots it holds. What is left of them is a counter of the weapon's name."""
    burst: int | None = None
    inherited: bool = False


@dataclass(frozen=True, slots=True)
class SavedRoll:
    """A line that holds dice, and so has no fixed value."""

    name: str
    dice: str
    inherited: bool = False


Part = Trait | SavedRoll | Weapon
"""What takes a line of a sheet."""


@dataclass(frozen=True, slots=True)
class Lines:
    traits: tuple[Trait, ...] = ()
    saved_rolls: tuple[SavedRoll, ...] = ()
    weapons: tuple[Weapon, ...] = ()

    @classmethod
    def of(cls, parts: list[Part]) -> "Lines":
        return cls(
            tuple(replace(p, uses=None) for p in parts if isinstance(p, Trait)),
            tuple(p for p in parts if isinstance(p, SavedRoll)),
            tuple(p for p in parts if isinstance(p, Weapon)),
        )

    @property
    def parts(self) -> list[Part]:
        return [*self.traits, *self.saved_rolls, *self.weapons]

    def __bool__(self) -> bool:
        return bool(self.traits or self.saved_rolls or self.weapons)


NO_LINES = Lines()
