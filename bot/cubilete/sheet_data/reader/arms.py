"""Weapons: `Navaja: Pelea, daño I+1`, a list after `Armas:`, or a table of them."""

import re
from collections.abc import Iterable
from dataclasses import replace

from cubilete.language.text import fold
from cubilete.sheet_data.entries import WeaponEntry
from cubilete.sheet_data.lines import Line
from cubilete.sheet_data.reader import vocabulary
from cubilete.sheet_data.reader.phrases import first_word, is_number, split_list, unbullet
from cubilete.sheet_data.reader.reading import Found
from cubilete.sheet_data.reader.rows import Row
from cubilete.sheet_data.saved_rolls import DICE
from cubilete.sheet_data.sheet import Weapon
from cubilete_rules.damage import type_of

_DAMAGE = re.compile(r"(?:da[ñn]o|damage|dmg)\b[\s:=]*(.+)", re.IGNORECASE)
_VALUE = re.compile(r"(?:habilidad|skill|valor|value|tirada|roll)\s*[:=]\s*", re.IGNORECASE)
_BRACKETED = re.compile(r"([^():]+)\((.*)\)")
_AND = re.compile(r"(?<=\)) (?:y|e|and) ")
_MELEE = {"cuerpo a cuerpo", "melee", "cc", "c/c", "no", "false"}
_RANGED = {"a distancia", "distancia", "ranged"}
_YES = {"si", "yes", "x", "true", "verdadero"}
_BLANK = {"", "-", "?"}


def read_weapon_line(line: Line, text: str, found: Found) -> bool:
    """Whether the line is one weapon, or a list of them. If so, they are added to `found`."""
    label, colon, rest = unbullet(text).partition(":")
    if not colon or not rest.strip() or first_word(label) in vocabulary.PROSE:
        return False
    if fold(label) in vocabulary.WEAPONS:
        if fold(label) in ("arma", "weapon", "armas", "weapons") and is_number(rest.strip()):
            return False  # a skill
        read_weapon_list(line, rest, found)
        return True
    parts = split_list(rest)
    harms = [harm[1] for part in parts if (harm := _DAMAGE.fullmatch(part))]
    if fold(label) in vocabulary.SECTION or not (harms or _RANGED & set(map(fold, parts))):
        return False
    if sum(bool(re.fullmatch(r"\D+ \d+", part)) for part in parts) > 1 and all(
        map(is_number, harms)
    ):
        return False  # "Lobo: Pelea 9, Daño 3" is a list of traits
    _add(line, label, parts, found)
    return True


def read_weapon_list(line: Line, text: str, found: Found) -> None:
    """`Colt (tipo II+2), navaja`, where the line or a heading has said that these are weapons."""
    name, colon, rest = unbullet(text).partition(":")
    items = split_list(_AND.sub(", ", unbullet(text)))
    if colon and "(" not in name and "," not in name:
        _add(line, name, split_list(rest), found)
    elif len(items) > 1 and any(_DAMAGE.fullmatch(item) for item in items[1:]):
        _add(line, items[0], items[1:], found)
    else:
        for item in items:
            _add_item(Line(line.number, item), found)


def _add_item(line: Line, found: Found) -> None:
    name, *rest = re.split(
        r" (?:- )?(?=da[ñn]o\b|damage\b|tipo [\dIV]|type [\dIV]|\d*d\d)", line.text, maxsplit=1
    )
    if bracketed := _BRACKETED.fullmatch(line.text):
        _add(line, bracketed[1], split_list(bracketed[2]), found, guess_value=False)
    elif rest:
        _add(line, name, rest, found)
    elif (
        len(name.split()) > 4
        or re.search(r"^\d|\s[-+]?\d\d?$", name)
        or fold(name) in vocabulary.NOTHING
    ):
        found.skipped.append(line)  # "Pistola 6" may be a skill, and "2 dagas" is no name
    else:
        _add(line, name, [], found)


def _add(
    line: Line, name: str, parts: Iterable[str], found: Found, *, guess_value: bool = True
) -> None:
    weapon, left = Weapon(name.strip()), []
    parts = [part for part in parts if fold(part) not in _MELEE | _BLANK]
    for part in parts:
        labelled = _DAMAGE.fullmatch(part)
        harm = labelled[1] if labelled else part if type_of(part) or DICE.match(part) else ""
        if fold(part) in _RANGED:
            weapon = replace(weapon, ranged=True)
        elif harm in _BLANK and harm:
            continue
        elif harm and not weapon.damage and harm[0] not in "+-":  # a bonus is not the whole damage
            weapon = replace(weapon, damage=harm)
        elif (
            not harm
            and not weapon.value
            and _could_be_value(part)
            and (guess_value or (part is parts[0] and len(parts) > 1))
        ):
            weapon = replace(weapon, value=_VALUE.sub("", part))
        else:
            left.append(part)
    if left and not (weapon.value or weapon.damage):
        found.skipped.append(line)
        return
    found.weapons.append(WeaponEntry(line, weapon))
    if left:
        found.skipped.append(
            Line(
                line.number,
                f"{weapon.name}: {', '.join(left)}",
            )
        )


def _could_be_value(part: str) -> bool:
    """Not one of the weapon's own figures, such as `Alcance 25` or `Iniciativa +2`."""
    figure = first_word(part) in vocabulary.WEAPON_FIGURES or re.fullmatch(
        r"[^-+*/]+ \d+%?|[-+].*|\d+ ?[^\W\d].*", part
    )
    return not figure


def weapon_columns(row: Row) -> list[str] | None:
    """The row's words, if it is the heading of a table of weapons."""
    words = [fold(cell).rstrip(":.") for cell in row.cells]
    filled = list(filter(None, words))
    if len(filled) < 2 or any(map(is_number, filled)):
        return None
    if filled[0] in vocabulary.WEAPONS and (
        vocabulary.WEAPON_FIGURES | vocabulary.DAMAGE | vocabulary.WEAPON_VALUE
    ) & set(filled):
        return words
    named = filled[0] in ("nombre", "name") and vocabulary.DAMAGE & set(filled)
    others = (
        set(filled[1:])
        - vocabulary.WEAPON_FIGURES
        - vocabulary.DAMAGE
        - vocabulary.WEAPON_VALUE
        - _RANGED
    )
    return words if named and not others else None


def read_weapon_row(row: Row, headings: list[str], found: Found) -> None:
    first = next(at for at, word in enumerate(headings) if word)
    name = row.cells[first] if first < len(row.cells) else ""
    weapon, left = Weapon(unbullet(name)), []
    for at, cell in enumerate(row.cells):
        heading, said = headings[at] if at < len(headings) else "", fold(cell)
        if at == first or said in _BLANK or said in _MELEE:
            continue
        if said in _RANGED or (heading in _RANGED and said in _YES):
            weapon = replace(weapon, ranged=True)
        elif heading in vocabulary.DAMAGE and cell[0] not in "+-":
            weapon = replace(weapon, damage=cell)
        elif heading in vocabulary.WEAPON_VALUE and not weapon.value and cell[0] not in "+-":
            weapon = replace(weapon, value=cell.removesuffix("%"))
        else:
            left.append(f"{heading} {cell}".strip())
    if not weapon.name or (left and not (weapon.value or weapon.damage)):
        found.skipped.append(row.line)
        return
    found.weapons.append(WeaponEntry(row.line, weapon))
    if left:
        found.skipped.append(Line(row.line.number, f"{weapon.name}: {', '.join(left)}"))
