"""What a hit does to its target's counters, and how exactly that is taken back."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from cubilete.features.attacks.armour import armour_of
from cubilete.framework.context import Context
from cubilete.model import limits
from cubilete.model.attacks import Hit, Landing, Strike
from cubilete.model.counters import BLOWS, WOUNDS
from cubilete.model.errors import UserError
from cubilete.model.lines import Trait
from cubilete.model.rolls import Roll
from cubilete.play import wounds
from cubilete.sheet_data.sheet import Sheet
from cubilete.sheet_data.traits import Traits
from cubilete.sheet_data.weapons import read_damage
from cubilete.store import sheets
from cubilete.systems import SYSTEMS
from cubilete_rules import Outcome, damage, fights
from cubilete_rules.notation import NotationError


def dealt(ctx: Context, roll: Roll, strike: Strike, target: Sheet) -> Hit:
    """Rolls the damage, and lands it unless it must wait for its target's player."""
    fighting, kind = SYSTEMS[roll.attempt.system].fighting, damage.type_of(strike.damage)
    throw = fighting.sombra_throw(roll.faces) if fighting and fighting.sombra_throw else None
    parsed, values = _damage_of(strike.damage, strike.house_rule, strike.values)
    try:
        result = damage.roll(parsed, throw, die=ctx.die, values=values)
    except NotationError as error:
        raise UserError("attack.bad_damage") from error
    location = fights.location(throw.shadow) if throw else None
    total, armour = min(result.total, limits.NUMBER), armour_of(target, location)
    could_be_more = roll.outcome is Outcome.CRITICAL and (result.maximum or 0) > total
    hit = Hit(
        landing=Landing.WAITING,
        damage=total,
        formula=str(parsed.expression),
        working=result.working,
        faces=result.faces,
        house_type=kind if strike.house_rule else None,
        lethal=parsed.lethal,
        location=location,
        armour=armour,
        amount=fights.after_armour(total, armour),
        stamina=wounds.value_called(target, wounds.STAMINA) if throw else None,
        maximum=min(result.maximum or 0, limits.NUMBER) if could_be_more else None,
    )
    return hit if strike.needs_consent else landed(ctx, target, hit, hit.amount or 0)


@lru_cache(maxsize=256)  # a fight repeats the same few blows
def _damage_of(
    text: str, house_rule: str, values: tuple[tuple[str, int], ...]
) -> tuple[damage.Damage, Mapping[str, int]]:
    traits = Traits(Trait(name, number) for name, number in values)
    return read_damage(text, traits, {damage.type_of(text) or "": house_rule})


def landed(ctx: Context, target: Sheet, hit: Hit, amount: int) -> Hit:
    """The hit with its target taking `amount` from it in all, whatever it took before."""
    more = amount - ((hit.amount or 0) if hit.landing is Landing.LANDED else 0)
    kinds = [WOUNDS] if hit.lethal else []
    kinds += [BLOWS] if hit.location else []  # only Sombra has either
    changes, counters = dict(hit.changes), sheets.counters_of(ctx.db, target.id, hidden_too=True)
    for kind in kinds if more else ():
        for counter in wounds.counters_for(ctx, target, kind, counters):
            saved, moved = wounds.add(ctx, target, counter, more)
            changes[saved.id or 0] = changes.get(saved.id or 0, 0) + moved
    return replace(hit, landing=Landing.LANDED, amount=amount, changes=tuple(changes.items()))


def undone(ctx: Context, target: Sheet, hit: Hit) -> Hit:
    changes = dict(hit.changes)
    for counter in sheets.counters_of(ctx.db, target.id, hidden_too=True):
        if counter.id in changes:
            wounds.add(ctx, target, counter, -changes[counter.id or 0])
    return replace(hit, landing=Landing.UNDONE, changes=())
