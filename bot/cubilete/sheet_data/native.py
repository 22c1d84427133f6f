"""Our own versioned JSON, which round-trips exactly. docs/sheets.md describes the format."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any, TypeVar

from cubilete.language.text import clean, fold
from cubilete.model import limits
from cubilete.model.counters import Counter
from cubilete.model.errors import UserError
from cubilete.model.lines import Part, SavedRoll, Trait, Weapon
from cubilete.sheet_data.names import checked_name
from cubilete.sheet_data.saved_rolls import checked_roll
from cubilete.sheet_data.sheet import Portable
from cubilete.sheet_data.traits import Traits, checked_number
from cubilete.sheet_data.weapons import checked_weapon

FORMAT = "cubilete-sheet"
VERSION = 2
T = TypeVar("T")


def trait_objects(traits: Iterable[Trait]) -> list[dict[str, object]]:
    fields = ("name", "number", "formula", "link")
    return [{f: value for f in fields if (value := getattr(t, f)) is not None} for t in traits]


def to_object(sheet: Portable) -> dict[str, object]:
    # The lowest version that holds it all: an older Cubilete opens it, or else refuses it whole.
    version = VERSION if sheet.weapons or sheet.saved_rolls else 1
    document: dict[str, object] = {"format": FORMAT, "version": version, "name": sheet.name}
    document |= {"npc": sheet.npc, "traits": trait_objects(sheet.traits)}
    if version > 1:
        document["weapons"] = list(map(asdict, sheet.weapons))
        document["saved_rolls"] = list(map(asdict, sheet.saved_rolls))
    if sheet.counters is not None:
        document["counters"] = [
            {"name": c.name, "value": c.value, "maximum": c.maximum, "hidden": c.hidden}
            for c in sheet.counters
        ]
    return document


def to_json(sheet: Portable) -> str:
    return json.dumps(to_object(sheet), ensure_ascii=False, indent=2) + "\n"


def looks_like_json(text: str) -> bool:
    return re.match(r'[\s\ufeff]*+(\{|\[\s*+(?:[{"\]]|\[(?![^\W\d])))', text) is not None


def from_json(text: str) -> Portable:
    try:
        document = json.loads(text.lstrip("\ufeff"), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise UserError("reader.bad_json", line=getattr(error, "lineno", 1)) from None
    return from_object(document)


def from_object(document: Any) -> Portable:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise UserError("reader.foreign_json")
    if _field(document, "version", int) > VERSION:
        raise UserError("reader.newer_json")
    traits = _traits(_field(document, "traits", list))
    listed = _optional(document, "counters", list)
    counters = None if listed is None else checked_counters(list(map(_counter, listed)))
    name = _optional(document, "name", str)
    npc = _optional(document, "npc", bool) or False
    weapons = _weapons(_optional(document, "weapons", list) or [], traits)
    rolls = _saved_rolls(_optional(document, "saved_rolls", list) or [], traits)
    return Portable(checked_name(name) if name else None, traits, counters, npc, weapons, rolls)


def _weapons(objects: list[Any], traits: Traits) -> tuple[Weapon, ...]:
    if len(objects) > limits.WEAPONS:
        raise UserError("sheet.too_many_weapons", limit=limits.WEAPONS)
    weapons = []
    for item in objects:
        name, ranged = _field(item, "name", str), _optional(item, "ranged", bool) or False
        value, damage = _optional(item, "value", str), _optional(item, "damage", str)
        weapons.append(checked_weapon(Weapon(name, value, damage, ranged), traits))
    _refuse_repeats(weapons)
    return tuple(weapons)


def _saved_rolls(objects: list[Any], traits: Traits) -> tuple[SavedRoll, ...]:
    if len(objects) > limits.SAVED_ROLLS:
        raise UserError("sheet.too_many_rolls", limit=limits.SAVED_ROLLS)
    written = (SavedRoll(_trait_name(item), _field(item, "dice", str)) for item in objects)
    rolls = tuple(checked_roll(roll, traits) for roll in written)
    _refuse_repeats([*traits, *rolls])
    return rolls


def _refuse_repeats(parts: Iterable[Part]) -> None:
    seen = set()
    for part in parts:
        if fold(part.name) in seen:
            raise UserError("reader.json_twice", name=part.name)
        seen.add(fold(part.name))


def _trait_name(item: Any) -> str:
    name = checked_name(_field(item, "name", str))
    if not name[0].isalpha():
        raise UserError("reader.json_field", field="name")
    return name


def checked_counters(counters: Sequence[Counter]) -> tuple[Counter, ...]:
    """The counters, if they are fit to save. A maximum may name a trait that has since gone."""
    checked: dict[tuple[str, bool], Counter] = {}
    for counter in counters:
        name, maximum = checked_name(counter.name), clean(counter.maximum or "")
        checked_number(counter.value, name)
        if (fold(name), counter.hidden) in checked:
            raise UserError("reader.json_twice", name=name)
        if sum(hidden == counter.hidden for _, hidden in checked) >= limits.COUNTERS:
            raise UserError("error.too_many_counters", limit=limits.COUNTERS)
        if len(maximum) > limits.VALUE_LENGTH:
            raise UserError("notation.too_long", limit=limits.VALUE_LENGTH)
        checked[fold(name), counter.hidden] = replace(counter, name=name, maximum=maximum or None)
    return tuple(checked.values())


def _traits(objects: list[Any]) -> Traits:
    if len(objects) > limits.TRAITS:
        raise UserError("error.too_many_traits", limit=limits.TRAITS)
    traits = []
    for item in objects:
        name = _trait_name(item)
        formula, link = _optional(item, "formula", str), _optional(item, "link", str)
        if formula is not None and (link or item.get("number") is not None):
            raise UserError("reader.json_field", field="formula")
        number = _field(item, "number", int) if formula is None else None
        traits.append(Trait(name, number, formula, link))
    _refuse_repeats(traits)
    known = Traits(traits)
    return Traits(
        replace(
            trait,
            formula=None if trait.formula is None else known.spell_out(trait.formula),
            link=known.loose(trait.link) if trait.link else None,
        )
        for trait in known
    ).checked()


def _counter(item: Any) -> Counter:
    name, value = _field(item, "name", str), _field(item, "value", int)
    maximum = item.get("maximum")
    maximum = str(maximum) if type(maximum) is int else _optional(item, "maximum", str)
    return Counter(name, value, maximum, _optional(item, "hidden", bool) or False)


def _field(item: Any, key: str, kind: type[T]) -> T:
    value = item.get(key) if isinstance(item, dict) else None
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not kind:
        raise UserError("reader.json_field", field=key)
    return value


def _optional(item: dict[str, Any], key: str, kind: type[T]) -> T | None:
    return None if item.get(key) is None else _field(item, key, kind)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise UserError("reader.json_twice", name=key)
        found[key] = value
    return found
