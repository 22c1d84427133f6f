"""Whom a character may attack, by name or from a menu."""

from cubilete.features.turns import rounds
from cubilete.framework.context import Context
from cubilete.language.markup import join, unescape
from cubilete.model import limits
from cubilete.model.reply import Choice
from cubilete.model.tables import ANYONE
from cubilete.model.turns import TurnOrder
from cubilete.play import characters
from cubilete.play.standing import standings
from cubilete.play.state_lines import state
from cubilete.sheet_data.names import Names
from cubilete.sheet_data.sheet import Listing, Sheet
from cubilete.store import sheets
from cubilete_rules.fights import Health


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
