"""The `/opposed` commands, which open contests. `contests` takes them from there."""

from dataclasses import replace

from cubilete.features.contests import actions as contests
from cubilete.features.contests import cards
from cubilete.features.rolls.actions import visible_rolls
from cubilete.model.calls import Contest, Side, State
from cubilete.model.errors import UnknownTraitError, UserError
from cubilete.model.reply import Reply
from cubilete.model.rolls import Roll, Visibility
from cubilete.model.tables import ANYONE, Person
from cubilete.play import calls, characters
from cubilete.play.attempts import (
    checked_ask,
    chosen_system,
    chosen_visibility,
    read_hurdle,
    read_opposed,
)
from cubilete.play.context import Context
from cubilete.sheet_data.sheet import Sheet
from cubilete.store import calls as stored
from cubilete.systems import SYSTEMS
from cubilete.systems.system import System


def challenge(
    ctx: Context,
    rival: Person,
    value: str,
    against: str = "",
    mod: str = "",
    system: str = "",
    combat: bool = False,
    reason: str = "",
    visibility: str = "",
) -> Reply:
    _check_pair(ctx.me, rival)
    rules = chosen_system(ctx, system, combat=combat)
    sides = (
        _own_side(ctx, rules, characters.active(ctx), value, mod),
        _asked(ctx, rules, rival, against, ""),
    )
    contest = _new(ctx, rules, sides, combat, reason, visibility)
    return contests.begin(ctx, replace(contest, challenge=True))


def call(
    ctx: Context,
    first: Person,
    second: Person,
    value: str,
    against: str = "",
    mod: str = "",
    against_mod: str = "",
    system: str = "",
    combat: bool = False,
    reason: str = "",
    visibility: str = "",
) -> Reply:
    ctx.require_director()
    _check_pair(first, second)
    rules = chosen_system(ctx, system, combat=combat)
    sides = (
        _asked(ctx, rules, first, value, mod),
        _asked(ctx, rules, second, against or value, against_mod),
    )
    return contests.begin(ctx, _new(ctx, rules, sides, combat, reason, visibility))


def npc(
    ctx: Context,
    value: str,
    against: str,
    mod: str = "",
    against_mod: str = "",
    character: str = "",
    system: str = "",
    combat: bool = False,
    reason: str = "",
    visibility: str = "",
) -> Reply:
    rules = chosen_system(ctx, system, combat=combat)
    first = _own_side(ctx, rules, characters.acting_as(ctx, character), value, mod)
    sides = replace(first, automatic=True), _opposition(ctx, rules, against, against_mod)
    return contests.begin(ctx, _new(ctx, rules, sides, combat, reason, visibility))


def _check_pair(first: Person, second: Person) -> None:
    if first.id == second.id:
        raise UserError("contest.same_person")
    if first.bot or second.bot:
        raise UserError("error.bot")


def _new(
    ctx: Context,
    system: System,
    sides: tuple[Side, Side],
    combat: bool,
    reason: str,
    visibility: str,
) -> Contest:
    return Contest(
        **calls.opening(ctx, "contest", chosen_visibility(ctx, visibility)),
        system=system.name,
        tiebreak=ctx.table.tiebreak,
        sides=sides,
        combat=combat,
        reason=reason,
    )


def _own_side(ctx: Context, system: System, sheet: Sheet | None, value: str, mod: str) -> Side:
    return Side(
        ctx.me.id,
        ctx.me.name,
        sheet.name if sheet else None,
        attempt=read_opposed(ctx, system, characters.scope(ctx, sheet), value, mod),
        ready=True,
        by_gm=characters.someone_elses(ctx, sheet),
    )


def _asked(ctx: Context, system: System, person: Person, value: str, mod: str) -> Side:
    sheet = characters.active(ctx, person.id)
    _, modifier = read_hurdle(ctx, system, characters.scope(ctx, sheet), mod=mod)
    asked = value and checked_ask(ctx, system, value, [person.id])
    return Side(person.id, person.name, sheet.name if sheet else None, asked, modifier)


def opposition_sheet(ctx: Context, against: str) -> Sheet | None:
    """The character that `Guardia.pelea+agilidad` starts with, who then has all of its traits."""
    name, dot, _ = against.partition("+")[0].rpartition(".")
    found = characters.Cast(ctx).names.matching(name) if dot else []
    return characters.by_id(ctx, found[0].id) if len(found) == 1 else None


def _opposition(ctx: Context, system: System, against: str, mod: str) -> Side:
    sheet = opposition_sheet(ctx, against)
    scope = characters.scope(ctx, sheet and characters.controlled(ctx, sheet))
    try:
        attempt = read_opposed(ctx, system, scope, against, mod)
    except UnknownTraitError as error:
        if error.key == "error.no_sheet_for_name":
            raise UserError("contest.whose_trait", name=error.values["name"]) from None
        raise
    name = sheet.name if sheet else ctx.words.plain("contest.opposition")
    by_gm = characters.someone_elses(ctx, sheet)
    return Side(None, "", name, attempt=attempt, ready=True, by_gm=by_gm, automatic=True)


def compare(ctx: Context, first: int, second: int) -> Reply:
    if first == second:
        raise UserError("compare.same_roll")
    pair = [*visible_rolls(ctx, first), *visible_rolls(ctx, second)]
    _check_comparable(pair)
    hidden = any(roll.hidden for roll in pair)
    contest = Contest(
        channel_id=ctx.channel,
        number=0,
        time=ctx.now,
        opener_id=ctx.me.id,
        state=State.DONE,
        system=pair[0].attempt.system,
        visibility=_most_hidden(pair),
        gm_sees=bool(ctx.gms),
        sides=(_side_of(pair[0]), _side_of(pair[1])),
        tiebreak=ctx.table.tiebreak,
    )
    contest = contests.judged(contest, pair)
    earlier = stored.by_roll(ctx.db, ctx.channel, ctx.viewer, [first])[first]
    if same := [other for other in earlier if second in other.roll_numbers]:
        contest = same[0]  # these two have met, and one meeting counts once
        pair.sort(key=lambda roll: roll.number != contest.first_roll)
    elif ctx.directs:
        contest = replace(contest, **calls.opening(ctx, "contest", contest.visibility))
        stored.add(ctx.db, contest)
    shown = pair if hidden else [roll.seen_by(ANYONE) for roll in pair]
    reply = replace(cards.decided(ctx.words, contest, shown, dated=True), private=hidden)
    return replace(reply, buttons=()) if hidden else reply


def _most_hidden(pair: list[Roll]) -> Visibility:
    return max((roll.visibility for roll in pair), key=list(Visibility).index)


def _check_comparable(pair: list[Roll]) -> None:
    for roll in pair:
        system = SYSTEMS.get(roll.attempt.system)
        if system is None or system.contests is None:
            raise UserError("compare.not_this_kind", number=roll.number)
        if roll.attempt.masked_total:  # comparing again and again would find the NPC's value
            raise UserError("compare.npc", number=roll.number)
    if pair[0].attempt.system != pair[1].attempt.system:
        raise UserError("compare.mixed")


def _side_of(roll: Roll) -> Side:
    attempt = replace(roll.attempt, difficulty=None)
    automatic = roll.user_id is None or attempt.value.secret
    return Side(
        roll.user_id,
        roll.user_name,
        roll.character,
        attempt=attempt,
        ready=True,
        automatic=automatic,
    )
