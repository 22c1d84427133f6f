"""Something that is the matter with a character for a while: stunned, bleeding, behind cover."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Condition:
    name: str
    penalty: int = 0
    """Positive is worse, in every system."""
    only: tuple[str, ...] = ()
    turns: int | None = None
    """How many of its bearer's turns have yet to end."""
    fresh: bool = False
    """Its bearer has begun no turn since it was added, so the one being played does not count."""
    by_gm: bool = False
    """A GM gave it, so only a GM changes it."""
    cover: int = 0
    """The penalty for whoever shoots at its bearer."""
    damage: str = ""
    """A number or dice, taken at the end of each of its bearer's turns."""
    skip: bool = False
    actions: int = 0
    """It is the penalty for this many extra actions, and ends with the round."""


@dataclass(frozen=True, slots=True)
class NamedCondition:
    """One that a table remembers, so that its name is enough."""

    condition: Condition
    secret: bool = False
    """The players have not yet been shown its name."""
