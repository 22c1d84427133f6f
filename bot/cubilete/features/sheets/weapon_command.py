"""`/sheet weapon`."""

from cubilete.features.sheets import reports
from cubilete.features.sheets.actions import noted
from cubilete.framework.completion import Others, plainly
from cubilete.framework.context import Context
from cubilete.language.text import fold
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.model.lines import Weapon
from cubilete.model.reply import Choice, Reply, whisper
from cubilete.play import characters, parts
from cubilete.sheet_data.names import Names, checked_name
from cubilete.sheet_data.sheet import Sheet
from cubilete.sheet_data.values import check_fixed
from cubilete.sheet_data.weapons import checked_weapon, completed
from cubilete.store import sheets


def weapon(
    ctx: Context,
    name: str,
    value: str = "",
    damage: str = "",
    ranged: bool | None = None,
    character: str = "",
    remove: bool = False,
) -> Reply:
    sheet = characters.changeable(ctx, character)
    if remove:
        if value or damage or ranged is not None:
            raise UserError("sheet.remove_alone")
        return _remove(ctx, sheet, name)
    weapons, name = {fold(w.name): w for w in sheet.weapons}, checked_name(name)

    if value:
        check_fixed(value, sheet)
    changed = completed(
        Weapon(name, value=value or None, damage=damage or None), weapons.get(fold(name)), ranged
    )
    weapons[fold(name)] = changed = checked_weapon(changed, sheet.traits)
    if len(weapons) > limits.WEAPONS:
        raise UserError("sheet.too_many_weapons", limit=limits.WEAPONS)
    sheets.rewrite(ctx.db, sheet.id, weapons=tuple(weapons.values()))
    words = ctx.words
    text = parts.lines(
        words.say("sheet.updated", name=sheet.name), reports.weapon_lines(words, [changed])
    )
    return noted(ctx, sheet, whisper(text))


def _remove(ctx: Context, sheet: Sheet, name: str) -> Reply:
    gone = Names((w.name, w) for w in sheet.weapons).one(name, "sheet.unknown_weapon", whole=True)
    sheets.rewrite(ctx.db, sheet.id, weapons=tuple(w for w in sheet.weapons if w is not gone))
    text = ctx.words.say("sheet.removed", names=[gone.name], name=sheet.name)
    return noted(ctx, sheet, whisper(text))


def complete_name(ctx: Context, typed: str, others: Others) -> list[Choice]:
    sheet = characters.changeable(ctx, others.get("character", ""))
    return plainly([weapon.name for weapon in sheet.weapons], typed)
