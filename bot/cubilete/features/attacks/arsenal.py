"""What a character can attack with, and whom."""

import re

from cubilete.framework.context import Context
from cubilete.language.text import fold
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.model.lines import Weapon
from cubilete.play import characters
from cubilete.sheet_data.names import Names
from cubilete.sheet_data.sheet import Sheet
from cubilete.sheet_data.weapons import checked_weapon
from cubilete.store import sheets

_NATURAL = re.compile(r"ataque (?:de|con) (.+)|(.+) attack|ataque\b.*|attack\b.*", re.IGNORECASE)


def of(sheet: Sheet) -> list[Weapon]:
    """The sheet's own, and one for each trait such as `ATAQUE DE MORDISCO` that none uses."""
    taken = {fold(text) for weapon in sheet.weapons for text in (weapon.name, weapon.value or "")}
    natural = (
        Weapon((found[1] or found[2] or trait.name).capitalize(), value=trait.name)
        for trait in sheet.traits
        if (found := _NATURAL.fullmatch(trait.name))
    )
    unused = (w for w in natural if not taken & {fold(w.name), fold(w.value or "")})
    return [*sheet.weapons, *unused]


def named(sheet: Sheet, typed: str) -> Weapon:
    """With no name, the only one or the one used last."""
    weapons = carried(sheet)
    if typed:
        return Names((w.name, w) for w in weapons).one(typed, "attack.unknown_weapon")
    usual = [w for w in weapons if len(weapons) == 1 or w.name == sheet.last_weapon]
    if not usual:
        raise UserError(
            "attack.which_weapon", options=[w.name for w in weapons[:8]], weapon=weapons[0].name
        )
    return usual[0]


def carried(sheet: Sheet) -> list[Weapon]:
    if not (weapons := of(sheet)):
        raise UserError("attack.no_weapon", name=sheet.name)
    return weapons


def remember(ctx: Context, sheet: Sheet, weapon: Weapon) -> None:
    """On the group's own sheet, so that it is asked for once and not once for each member."""
    holder = characters.still_there(ctx, sheet.copy_of) or sheet
    weapons = {w.name: w for w in holder.weapons} | {
        weapon.name: checked_weapon(weapon, holder.traits)
    }
    if len(weapons) > limits.WEAPONS:
        raise UserError("sheet.too_many_weapons", limit=limits.WEAPONS)
    sheets.rewrite(ctx.db, holder.id, weapons=tuple(weapons.values()))
