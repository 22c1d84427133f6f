"""An attack, from when it is declared to the wound that it leaves."""

from dataclasses import dataclass
from enum import StrEnum

from cubilete_rules.fights import Location


@dataclass(frozen=True, slots=True)
class Target:
    sheet_id: int | None
    """None, with no name, once its player has asked to be forgotten."""
    name: str
    npc: bool


@dataclass(frozen=True, slots=True)
class Strike:
    """What a hit would do. It is fixed before any dice, so a later edit cannot change it."""

    weapon: str
    target: Target
    damage: str
    house_rule: str = ""
    """The table's formula for the damage's type."""
    values: tuple[tuple[str, int], ...] = ()
    """The attacker's traits that the damage names."""
    needs_consent: bool = False
    """A player is attacking another player's character."""
    step: int = 0
    """The turn in which it was declared, if there was a fight."""


class Landing(StrEnum):
    LANDED = "landed"
    WAITING = "waiting"
    UNDONE = "undone"
    LOST = "lost"  # the target was gone by then


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    landing: Landing
    damage: int
    """Before armour."""
    formula: str = ""
    working: str = ""
    faces: tuple[int, ...] = ()
    house_type: str | None = None
    lethal: bool = True
    location: Location | None = None
    armour: int | None
    amount: int | None
    """What the target takes. Like the armour, it is None in a player's view of an NPC."""
    stamina: int | None = None
    maximum: int | None = None
    """The weapon's, while a critical may still claim it."""
    maximised: bool = False
    corrected: bool = False
    changes: tuple[tuple[int, int], ...] = ()
    """Each counter's id and what was added to it, which is all that Undo reverses."""


@dataclass(frozen=True, slots=True)
class Attack:
    """Kept on the attacker's roll."""

    weapon: str
    target: Target
    contest: int | None = None
    step: int = 0
    hit: Hit | None = None

    @property
    def waiting(self) -> bool:
        return self.hit is not None and self.hit.landing is Landing.WAITING
