"""Whether an attack hits, where, and how its target stands afterwards.

docs/rules.md says which of these rules come from the sources and which are our rulings.
"""

from collections.abc import Collection, Iterable
from enum import StrEnum

from cubilete_rules import dsharp, sombra
from cubilete_rules.results import Winner

__all__ = [
    "EXTRA_ACTION_DELAY",
    "LIFE_PER_STAMINA",
    "UNOPPOSED_DIFFICULTY",
    "Health",
    "Location",
    "after_armour",
    "armour_on",
    "bullets",
    "dsharp_hits",
    "healed",
    "health",
    "later_action_penalty",
    "location",
    "sombra_hits",
]

EXTRA_ACTION_DELAY = 5
LIFE_PER_STAMINA = 3
UNOPPOSED_DIFFICULTY = 10


class Location(StrEnum):
    HEAD = "head"
    CHEST = "chest"
    ARM = "arm"
    ABDOMEN = "abdomen"
    LEG = "leg"


class Health(StrEnum):
    UNHURT = "unhurt"
    HURT = "hurt"
    BADLY_HURT = "badly_hurt"
    DOWN = "down"


_LOCATIONS = {
    face: place
    for place, faces in {
        Location.CHEST: (1, 2, 3),
        Location.ARM: (4, 5),
        Location.ABDOMEN: (6, 7),
        Location.LEG: (8, 9),
        Location.HEAD: (10,),
    }.items()
    for face in faces
}


def location(shadow: int) -> Location:
    """Where a Sombra hit lands, by the face of its shadow die."""
    return _LOCATIONS[shadow]


def sombra_hits(
    attack: sombra.Roll,
    defence: sombra.Roll | None = None,
    tiebreak: sombra.Tiebreak = sombra.Tiebreak.CLOSEST,
) -> bool:
    """The attack must succeed, and also win the contest if there is a defence."""
    wins = defence is None or sombra.oppose(attack, defence, tiebreak).winner is Winner.FIRST
    return wins and attack.outcome.succeeded


def dsharp_hits(attack: dsharp.Roll, against: dsharp.Roll | int = UNOPPOSED_DIFFICULTY) -> bool:
    """Against a defender's roll it is the combat contest, and against a number a plain roll."""
    if isinstance(against, int):
        return attack.against(against).succeeded
    return dsharp.combat(attack, against).winner is Winner.FIRST


def later_action_penalty(nth: int, coordination: int = 0) -> int:
    """In Sombra, for the `nth` bullet or action after the first."""
    return max(5 * nth - coordination, 1) if nth > 0 else 0


def bullets(burst: int, left: int | None, targets: int) -> list[int]:
    """Which target each bullet goes to, counting from 0. `left` is None with no ammunition."""
    return [shot % targets for shot in range(burst if left is None else min(burst, left))]


def armour_on(pieces: Iterable[tuple[Collection[Location], int]], place: Location | None) -> int:
    """The highest of those that cover the place. A piece that names no place covers them all."""
    return max([0, *(value for places, value in pieces if not places or place in places)])


def healed(rolled: int) -> int:
    return max(rolled, 0)


def after_armour(damage: int, armour: int) -> int:
    return max(damage - max(armour, 0), 0)


def health(taken: int, life: int | None) -> Health:
    """`taken` is the highest of the wound counters. With no life to count against, nobody falls."""
    if life is not None and taken >= life:
        return Health.DOWN
    if taken <= 0:
        return Health.UNHURT
    return Health.BADLY_HURT if life is not None and 2 * taken >= life else Health.HURT
