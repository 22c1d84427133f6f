"""Weapons: `Navaja: Pelea, daño I+1`, a list after `Armas:`, or a table of them."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from cubilete.features.sheets.reader import vocabulary
from cubilete.features.sheets.reader.entries import WeaponEntry
from cubilete.features.sheets.reader.lines import Line
from cubilete.features.sheets.reader.naming import first_word, is_known, is_sentence, unbullet
from cubilete.features.sheets.reader.numbers import is_number, whole_number
from cubilete.features.sheets.reader.phrases import pairs_in, split_list
from cubilete.features.sheets.reader.reading import Found
from cubilete.features.sheets.reader.rows import Row
from cubilete.language.text import fold
from cubilete.model.lines import Weapon
from cubilete.sheet_data.saved_rolls import DICE
from cubilete_rules.damage import type_of

_DAMAGE = re.compile(r"(?:da[ñn]o|damage|dmg)\b[\s:=]*(.+)", re.IGNORECASE)
_VALUE = re.compile(r"(?:habilidad|skill|valor|value|tirada|roll)\s*[:=]\s*", re.IGNORECASE)
_BRACKETED = re.compile(r"([^():]+)\((.*)\)")
_BEFORE_DAMAGE = re.compile(
    r" (?:- )?(?=(?:da[ñn]o|damage)\b|(?:tipo|type) [\dIV]|\d*d\d)", re.IGNORECASE
)
_FIGURE = re.compile(r"[^-+*/]+ \d+%?|[-+].*|\d+ ?[^\W\d].*")
_AND = re.compile(r"(?<=\)) (?:y|e|and) ")
_MELEE = {"cuerpo a cuerpo", "melee", "cc", "c/c", "no", "false"}
_RANGED = {"a distancia", "distancia", "ranged"}
_NAME_COLUMN = {"nombre", "name", "ataque", "attack"}
_YES = {"si", "yes", "x", "true", "verdadero"}
_BLANK = {"", "-", "?"}


def read_weapon_line(line: Line, text: str, found: Found) -> bool:
    """Whether the line is one weapon, or a list of them. If so, they are added to `found`."""
    label, colon, rest = unbullet(text).partition(":")
    word = first_word(label)
    if not (colon and rest.strip()) or word in vocabulary.PROSE or re.search(r"[,;=]", label):
        return False
    if fold(label) in vocabulary.WEAPONS:
        if rest.strip()[0].isdigit() and pairs_in(text)[0][0]:
            return False  # a skill
        read_weapon_list(line, rest.strip(), found)
        return True
    parts = split_list(rest)
    armed = any(_DAMAGE.fullmatch(part) or fold(part) in _RANGED for part in parts)
    if word in vocabulary.SECTION or not armed:
        return False
    traits = [
        name
        for name, _ in pairs_in(text)[:1] + pairs_in(rest)
        if name and first_word(name) not in vocabulary.FIGURES
    ]
    if len(traits) > 1 or (traits and is_known(label)):
        return False  # a list of traits with a damage in it: "Lobo: Fuerza 4, Pelea 9, Daño 3"
    _add(line, Weapon(label.strip()), parts, found)
    return True


def read_weapon_list(line: Line, text: str, found: Found, *, ranged: bool = False) -> None:
    """`Colt (tipo II+2), navaja`, where the line or a heading has said that these are weapons."""
    name, colon, rest = unbullet(text).partition(":")
    items = split_list(_AND.sub(", ", unbullet(text)))
    if colon and not re.search(r"[(,]", name):
        described = re.search(r"[\d?]|\bI", rest) and not is_number(rest.strip())
        if first_word(name) in vocabulary.FIGURES or not described:
            found.skipped.append(line)
        else:
            _add(line, Weapon(name.strip(), ranged=ranged), split_list(rest), found)
    elif any(map(_DAMAGE.fullmatch, items[1:])):
        _add(line, Weapon(items[0], ranged=ranged), items[1:], found)
    else:
        for item in items:
            _add_item(Line(line.number, item), found, ranged=ranged)


def _add_item(line: Line, found: Found, *, ranged: bool) -> None:
    name, *details = _BEFORE_DAMAGE.split(line.text, maxsplit=1)
    if bracketed := _BRACKETED.fullmatch(line.text):
        name, details = bracketed[1].strip(), split_list(bracketed[2])
    # "Pistola 6" may be a skill, and "2 dagas" is no name.
    unsure = not details and re.search(r"\s[-+]?\d\d?%?$", name)
    word = first_word(name)
    if (
        unsure
        or word.isdigit()
        or word in vocabulary.NOTHING | vocabulary.FIGURES
        or is_sentence(name)
    ):
        found.skipped.append(line)
    else:
        _add(line, Weapon(name, ranged=ranged), details, found, may_give_value=len(details) > 1)


def _add(
    line: Line, weapon: Weapon, parts: Iterable[str], found: Found, *, may_give_value: bool = True
) -> None:
    left = []
    for part in parts:
        labelled = _DAMAGE.fullmatch(part)
        harm = labelled[1] if labelled else part if _is_damage(part) else None
        if fold(part) in _RANGED:
            weapon = replace(weapon, ranged=True)
        elif fold(part) in _MELEE or (harm or part) in _BLANK:
            continue
        elif harm and not weapon.damage and harm[0] not in "+-":  # a bonus is not the whole damage
            weapon = replace(weapon, damage=harm)
        elif may_give_value and not (harm or weapon.value) and _could_be_value(part):
            weapon = replace(weapon, value=_VALUE.sub("", part))
        else:
            left.append(part)
    _keep(line, weapon, left, found)


def _keep(line: Line, weapon: Weapon, left: list[str], found: Found) -> None:
    nameless = not weapon.name or fold(weapon.name) in vocabulary.TOTAL
    if nameless or (left and not (weapon.value or weapon.damage)):
        found.skipped.append(line)
        return
    found.weapons.append(WeaponEntry(line, weapon))
    if left:
        found.skipped.append(Line(line.number, f"{weapon.name}: {', '.join(left)}"))


def _could_be_value(part: str) -> bool:
    """Not one of the weapon's own figures, such as `Alcance 25` or `Iniciativa +2`."""
    figure = first_word(part) in vocabulary.WEAPON_FIGURES or _FIGURE.fullmatch(part)
    return bool(_VALUE.match(part)) or not figure


class WeaponColumns(NamedTuple):
    headings: list[str]
    name: int

    @classmethod
    def from_heading(cls, row: Row, *, among_weapons: bool) -> "WeaponColumns | None":
        """None unless the row is the heading of a table of weapons."""
        words = [fold(cell).rstrip(":.") for cell in row.cells]
        first, *others = filter(None, words)
        harms = not vocabulary.DAMAGE.isdisjoint(words)
        if first in vocabulary.WEAPONS or (among_weapons and first not in vocabulary.SECTION):
            found = not vocabulary.FIGURES.isdisjoint(others)
            return cls(words, words.index(first)) if found else None
        if harms and first in _NAME_COLUMN and (vocabulary.FIGURES | _RANGED).issuperset(others):
            return cls(words, words.index(first))
        named = [at for at, word in enumerate(words) if word in vocabulary.WEAPONS]
        return cls(words, named[0]) if harms and named and first in vocabulary.FIGURES else None

    def fits(self, row: Row) -> bool:
        """Whether the row is surely a weapon's."""
        cells = zip(self.headings, row.cells, strict=False)
        return any(h in vocabulary.DAMAGE and _is_damage(cell) for h, cell in cells)

    def read(self, row: Row, found: Found) -> None:
        weapon, left = Weapon(unbullet(row.cell(self.name))), []
        for at, cell in enumerate(row.cells):
            heading, said = self.headings[at] if at < len(self.headings) else "", fold(cell)
            if at == self.name or said in _BLANK or said in _MELEE:
                continue
            if said in _RANGED or (heading in _RANGED and said in _YES):
                weapon = replace(weapon, ranged=True)
            elif heading in vocabulary.DAMAGE and cell[0] not in "+-":
                weapon = replace(weapon, damage=_plain(cell))
            elif heading in vocabulary.WEAPON_VALUE and not weapon.value and cell[0] not in "+-":
                weapon = replace(weapon, value=_plain(cell))
            else:
                left.append(f"{heading} {cell}".strip())
        _keep(row.line, weapon, left, found)


def _is_damage(text: str) -> bool:
    """With no word to announce it, only a type or dice are."""
    return bool(type_of(text) or DICE.match(text))


def _plain(cell: str) -> str:
    return str(whole_number(cell)) if is_number(cell) else cell
