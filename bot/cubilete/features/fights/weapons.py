"""What a character can attack with, and whom."""

import re

from cubilete.features.counters.cards import state
from cubilete.features.fights import rounds
from cubilete.language.markup import join, unescape
from cubilete.language.text import fold
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.model.reply import Choice
from cubilete.model.tables import ANYONE
from cubilete.model.turns import TurnOrder
from cubilete.play import characters
from cubilete.play.context import Context
from cubilete.play.standing import standings
from cubilete.sheet_data.names import Names
from cubilete.sheet_data.sheet import Listing, Sheet, Weapon
from cubilete.sheet_data.weapons import checked_weapon
from cubilete.store import sheets
from cubilete_rules.fights import Health

_NATURAL = re.compile(r"ataque (?:de|con) (.+)|(.+) attack|ataque\b.*|attack\b.*", re.IGNORECASE)


def of(sheet: Sheet) -> list[Weapon]:
    """The sheet's own, and one for each trait such as `ATAQUE DE MORDISCO` that none uses."""
    taken = {fold(text) for weapon in sheet.weapons for text in (weapon.name, weapon.value or "")}
    natural = (
        Weapon((found[1] or found[2] or trait.name).capitalize(), trait.name)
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


def targets(ctx: Context, order: TurnOrder | None) -> list[Listing]:
    """What anyone may attack: the order's combatants, then the other players' characters."""
    places = {
        turn.sheet_id: at for at, turn in reversed(list(enumerate(order.turns if order else ())))
    }
    listed = sheets.listing(ctx.db, ctx.table.id, fight=ctx.channel)
    open_to_all = [sheet for sheet in listed if sheet.owner_id or sheet.id in places]
    return sorted(
        open_to_all, key=lambda sheet: places.get(sheet.id, len(listed) + limits.TURN_ENTRIES)
    )


def target_named(ctx: Context, order: TurnOrder | None, typed: str) -> int:
    """A GM may name an NPC outside the order too, but not `Matón` while Matón 1 is in it."""
    names = Names(characters.distinct_names(ctx, targets(ctx, order)))
    if ctx.is_gm and not names.matching(typed):
        return characters.find(ctx, typed).id
    return names.one(typed, "attack.unknown_target").id


def target_choices(ctx: Context, order: TurnOrder | None, attacker: Sheet) -> list[Choice]:
    """Those in the fight, or else the party: the other side first, and the fallen last."""
    present = rounds.combatants(ctx, order).values() if order else characters.party(ctx)
    others = [sheet for sheet in present if sheet.id != attacker.id]
    seen = standings(ctx, others, ANYONE)
    others.sort(key=lambda s: (s.npc == attacker.npc, seen[s.id].health is Health.DOWN, s.id))
    labels = ((join([s.name, state(ctx.words, seen[s.id])]), s.id) for s in others)
    return [Choice(unescape(label.replace("**", "")), str(sheet_id)) for label, sheet_id in labels]
