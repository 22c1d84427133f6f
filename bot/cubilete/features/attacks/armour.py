"""Finding a target's armour among its traits, however it is written."""

import re

from cubilete.language.text import fold
from cubilete.play import wounds
from cubilete.sheet_data.sheet import Sheet
from cubilete_rules.fights import Location

_PLACES = {
    Location.HEAD: {"cabeza", "head"},
    Location.CHEST: {"pecho", "torso", "tronco", "chest"},
    Location.ARM: {"brazo", "brazos", "arm", "arms"},
    Location.ABDOMEN: {"abdomen", "vientre", "torso", "tronco"},
    Location.LEG: {"pierna", "piernas", "leg", "legs"},
}
_ARMOUR = re.compile(rf"\b(?:{'|'.join(wounds.ARMOUR)})\b")
_ANY_PLACE = set().union(*_PLACES.values())
_SKILL_WORDS = {"llevar", "usar", "reparar", "fabricar", "use", "repair", "class", "clase"}


def armour_of(target: Sheet, location: Location | None) -> int:
    """`Armadura en la cabeza` counts only there. Elsewhere a plain `Armadura` comes before
    `Armadura de cuero`, and kinds never add up, since no source says that they do."""
    here = _PLACES[location] if location else set()
    found: list[tuple[bool, int, str]] = []
    for trait in target.traits.names.holding(_ARMOUR):
        words = set(re.findall(r"\w+", fold(trait.name)))
        is_armour = not (words & _SKILL_WORDS or trait.link)
        if is_armour and (words & here or not words & _ANY_PLACE):
            found.append((not words & here, len(words), trait.name))
    return target.traits.value(min(found, key=lambda entry: entry[:2])[2]) if found else 0
