"""Life and the wound counters, found on any sheet by their usual names."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cubilete.framework.context import Context
from cubilete.language.text import fold
from cubilete.model import limits
from cubilete.model.counters import Counter, WoundKind, kind_of
from cubilete.model.tables import Table
from cubilete.sheet_data.sheet import Sheet
from cubilete.sheet_data.traits import checked_number
from cubilete.store import sheets
from cubilete.systems import SYSTEMS
from cubilete_rules import fights

DODGE = ("esquiva", "esquivar", "dodge")
ARMOUR = ("armadura", "blindaje", "armour", "armor")
STAMINA = ("resistencia", "res", "stamina")
LIFE = ("pv", "puntos de vida", "vida", "life", "hp")
_SPANISH = ("pv", "vida", "resistencia", "esquiva", "esquivar", "pelea", "agilidad", "fuerza")
_ENGLISH = ("hp", "life", "stamina", "dodge", "brawl", "agility", "strength")


def trait_called(sheet: Sheet, names: Iterable[str]) -> str | None:
    return next(filter(None, map(sheet.traits.exact, names)), None)


def value_called(sheet: Sheet, names: Iterable[str]) -> int | None:
    name = trait_called(sheet, names)
    return sheet.traits.value(name) if name else None


def has_blows(table: Table) -> bool:
    """Whether the table counts wounds as Sombra does. One that has not chosen a system may."""
    fighting = SYSTEMS[table.system or "sombra"].fighting
    return bool(fighting and fighting.sombra_throw)


def life(table: Table, sheet: Sheet) -> tuple[int, str] | None:
    """The number, and the formula that follows the sheet."""
    if name := trait_called(sheet, LIFE):
        return sheet.traits.value(name), name
    if has_blows(table) and (name := trait_called(sheet, STAMINA)):
        return fights.LIFE_PER_STAMINA * sheet.traits.value(
            name
        ), f"{fights.LIFE_PER_STAMINA} * {name}"
    return None


def counters_for(
    ctx: Context, sheet: Sheet, kind: WoundKind, counters: Sequence[Counter]
) -> list[Counter]:
    """Those of this kind, which may be a visible and a hidden one, or else a new one to save."""
    if found := [counter for counter in counters if kind_of(counter.name) is kind]:
        return found
    whole = life(ctx.table, sheet)
    return [Counter(kind[_is_english(ctx, sheet, counters)], 0, whole[1] if whole else None)]


def _is_english(ctx: Context, sheet: Sheet, counters: Sequence[Counter]) -> bool:
    """A new counter is named in the language of its sheet."""
    for counter in counters:
        if kind := kind_of(counter.name):
            return fold(counter.name) == kind[1]
    if trait_called(sheet, _SPANISH):
        return False
    return bool(trait_called(sheet, _ENGLISH)) or ctx.words.language == "en"


def add(ctx: Context, sheet: Sheet, counter: Counter, amount: int) -> tuple[Counter, int]:
    """The saved counter, and how far it moved: healing stops at 0, and wounds at the limit."""
    value = counter.value + amount
    if kind_of(counter.name):
        value = min(max(value, min(counter.value, 0)), limits.NUMBER)
    changed = replace(counter, value=checked_number(value, counter.name))
    return sheets.save_counter(ctx.db, sheet.id, changed), value - counter.value
