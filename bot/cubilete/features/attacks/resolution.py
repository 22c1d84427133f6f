"""An attack, from its declaration to its dice. In melee it is a contest with a consequence."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from cubilete.features.attacks import cards, gaps, hits, turn_message
from cubilete.features.attacks.routes import Intent
from cubilete.features.contests import lifecycle
from cubilete.framework.context import Context
from cubilete.language.text import signed
from cubilete.model import views
from cubilete.model.attacks import Attack, Strike, Target
from cubilete.model.calls import Call, Contest, Side
from cubilete.model.errors import UserError
from cubilete.model.lines import Weapon
from cubilete.model.reply import Answer, Posted, Reply
from cubilete.model.rolls import Attempt, Roll, Visibility
from cubilete.model.tables import ANYONE, Person
from cubilete.model.turns import TurnOrder
from cubilete.play import answers, calls, characters, wounds
from cubilete.play.attempts import read_attempt, read_opposed
from cubilete.sheet_data.sheet import Sheet
from cubilete.sheet_data.traits import Traits
from cubilete.sheet_data.values import read_value
from cubilete.sheet_data.weapons import read_damage
from cubilete.store import Connection, rolls, sheets, tables
from cubilete.store import calls as stored
from cubilete.systems import SYSTEMS
from cubilete.systems.system import System, Terms
from cubilete_rules import damage


class Struck(NamedTuple):
    """An attack just stored, with its contest and the defender's roll if it was opposed."""

    roll: Roll
    target: Sheet
    contest: Contest | None = None
    defence: Roll | None = None


def declare(
    ctx: Context,
    intent: Intent,
    order: TurnOrder | None,
    sheet: Sheet | None,
    *,
    may_open_form: bool,
) -> Answer:
    """Everything is read and checked before any die is thrown. The caller controls `sheet`."""
    system = SYSTEMS[intent.system]
    target, weapon = _target(ctx, order, intent), gaps.weapon_in(intent, sheet)
    if not (weapon.value and weapon.damage):
        return gaps.for_weapon(ctx, intent, may_open_form=may_open_form)
    attempt = _attempt(ctx, system, sheet, weapon, intent)
    defender = None if weapon.ranged else _defender(ctx, system, target, intent.against)
    try:
        strike = _strike(ctx, system, sheet, weapon, target)
    except damage.MissingTypeError as missing:
        return gaps.for_type(ctx, intent, missing.kind, may_open_form=may_open_form)
    if strike.needs_consent or (defender and not defender.ready):
        calls.check_room(ctx)
    if sheet:
        sheets.note_attack(ctx.db, sheet.id, weapon.name or sheet.last_weapon, target.id)
        if order and order.turns and order.now.sheet_id == sheet.id:
            strike = replace(strike, step=order.step)
    attacker, turn = lifecycle.own_side(ctx, sheet, attempt), order if strike.step else None
    if defender is None:
        return _shown(ctx, unopposed(ctx, attacker, strike, target), turn)
    assert system.contests
    terms = {"strike": strike, "combat": system.contests.has_combat}
    contest = lifecycle.new(ctx, system, (attacker, defender), Visibility.PUBLIC, **terms)
    if defender.ready:
        return _shown(ctx, opposed(ctx, contest, target, stored.add), turn)
    stored.add(ctx.db, contest)
    return calls.pinging(ctx, waiting_card(ctx, contest), defender.user_id)


def waiting_card(ctx: Context, contest: Contest) -> Reply:
    reply = cards.waiting(ctx.words, views.of_contest(contest, ANYONE))
    return replace(reply, posted=Posted("contest", contest.number))


def _target(ctx: Context, order: TurnOrder | None, intent: Intent) -> Sheet:
    target = characters.still_there(ctx, intent.target)
    fighting = order and any(turn.sheet_id == intent.target for turn in order.turns)
    if target is None or (target.npc and not (fighting or ctx.is_gm)):
        raise UserError("attack.target_gone")
    if target.id == intent.attacker:
        raise UserError("attack.oneself", name=target.name)
    return target


def _attempt(
    ctx: Context, system: System, sheet: Sheet | None, weapon: Weapon, intent: Intent
) -> Attempt:
    assert system.fighting
    if intent.against and weapon.ranged:
        raise UserError("attack.against_at_range")
    if intent.dc and system.option == "dc" and not weapon.ranged:
        raise UserError("attack.dc_in_melee")
    dc = intent.dc or (str(system.fighting.difficulty or "") if weapon.ranged else "")
    attempt = read_attempt(ctx, system, sheet, weapon.value or "", dc=dc, mod=intent.mod)
    return answers.with_extra(ctx, replace(attempt, system=system.name), sheet, intent.bonus)


def _defender(ctx: Context, system: System, target: Sheet, against: str) -> Side:
    dodge = against or wounds.trait_called(target, wounds.DODGE) or ""
    if target.owner_id:
        if against:
            read_value(against, characters.scope(ctx, target, npcs=False), links=system.links)
        return lifecycle.called_side(
            ctx, system, Person(target.owner_id, target.owner_name), target, dodge
        )
    if not dodge:
        raise UserError(
            "attack.no_dodge" if ctx.is_gm else "attack.no_dodge_for_player", name=target.name
        )
    if against and not ctx.is_gm:  # with no sheet in scope, so that nothing of the NPC's is probed
        if any(map(str.isalpha, against)):
            raise UserError("attack.against_an_npc")
        dodge = str(read_value(against, characters.scope(ctx, None)).number)
    attempt = read_opposed(ctx, system, target, dodge, "")
    if against and not ctx.is_gm:  # the table must see what a player put in the dodge's place
        attempt = replace(attempt, value=replace(attempt.value, label=signed(attempt.value.number)))
    return lifecycle.automatic_side(ctx, target, attempt)


def _strike(
    ctx: Context, system: System, sheet: Sheet | None, weapon: Weapon, target: Sheet
) -> Strike:
    text, types = weapon.damage or "", dict(ctx.table.damage_types)
    sombra_only = UserError("attack.sombra_damage", text=text)
    has_types = system.fighting and system.fighting.sombra_throw
    if damage.type_of(text) and not has_types:
        raise sombra_only
    parsed, values = read_damage(text, sheet.traits if sheet else Traits(), types)
    if parsed.uses_throw and not has_types:
        raise sombra_only
    return Strike(
        weapon.name,
        Target(target.id, target.name, target.npc),
        text,
        types.get(parsed.kind or "", ""),
        tuple(values.items()),
        needs_consent=not ctx.is_gm and target.owner_id not in (None, ctx.me.id),
    )


def unopposed(ctx: Context, attacker: Side, strike: Strike, target: Sheet) -> Struck:
    assert attacker.attempt
    throw = SYSTEMS[attacker.attempt.system].throw(attacker.attempt.stakes, ctx.die)
    [number] = tables.take_numbers(ctx.db, ctx.place, "roll")
    roll = lifecycle.roll_of(ctx, number, attacker, throw, Visibility.PUBLIC)
    roll = _with_attack(ctx, roll, strike, target, None, None)
    rolls.add(ctx.db, [roll])
    return Struck(roll, target)


def opposed(
    ctx: Context, contest: Contest, target: Sheet, store: Callable[[Connection, Call], None]
) -> Struck:
    assert contest.strike
    decided, (roll, defence) = lifecycle.throw(ctx, contest)
    roll = _with_attack(ctx, roll, contest.strike, target, decided, defence)
    rolls.add(ctx.db, [roll, defence])
    store(ctx.db, decided)
    return Struck(roll, target, decided, defence)


def _with_attack(
    ctx: Context,
    roll: Roll,
    strike: Strike,
    target: Sheet,
    contest: Contest | None,
    defence: Roll | None,
) -> Roll:
    fighting = SYSTEMS[roll.attempt.system].fighting
    assert fighting
    terms = Terms(contest.tiebreak if contest else ctx.table.tiebreak, combat=True)
    parry = (defence.attempt.stakes, defence.faces) if defence else None
    hits_it = fighting.hits(roll.attempt.stakes, roll.faces, parry, terms)
    hit = hits.dealt(ctx, roll, strike, target) if hits_it else None
    return replace(
        roll,
        attack=Attack(
            strike.weapon, strike.target, contest.number if contest else None, strike.step, hit
        ),
    )


def record(ctx: Context, struck: Struck, turn: TurnOrder | None) -> Reply:
    """`turn` is the order, while the turn in which the attack was made still lasts."""
    roll = views.of_roll(struck.roll, ANYONE)
    contest = views.of_contest(struck.contest, ANYONE) if struck.contest else None
    defence = views.of_roll(struck.defence, ANYONE) if struck.defence else None
    return turn_message.drawn(ctx, roll, contest, defence, struck.target, turn, ANYONE)


def _shown(ctx: Context, struck: Struck, turn: TurnOrder | None) -> Reply:
    """The record, with a ping for a player who has a hit to apply."""
    attack, reply = struck.roll.attack, record(ctx, struck, turn)
    assert attack
    return calls.pinging(ctx, reply, struck.target.owner_id) if attack.waiting else reply
