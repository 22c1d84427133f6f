"""`/track`: wounds, ammunition and the like.

To a player a hidden counter does not exist, so a visible one may share its name.
"""

import re
from dataclasses import replace

from cubilete.features.counters import changes
from cubilete.features.counters.changes import Made
from cubilete.features.counters.routes import Change
from cubilete.framework.completion import MOST, Others, plainly
from cubilete.framework.context import Context
from cubilete.language.markup import Markup, escape, join
from cubilete.language.text import fold, signed
from cubilete.model import limits
from cubilete.model.counters import WOUNDS, Counter, kind_of
from cubilete.model.errors import UserError
from cubilete.model.reply import Card, Choice, Reply
from cubilete.model.rolls import DICE, Amount, Attempt, Visibility
from cubilete.model.tables import ANYONE
from cubilete.play import characters, completion, wounds
from cubilete.play.attempts import read_number, thrown
from cubilete.play.standing import standing_of
from cubilete.play.state_lines import heading, in_full
from cubilete.sheet_data.names import Names, checked_name
from cubilete.sheet_data.sheet import Sheet
from cubilete.sheet_data.traits import checked_number
from cubilete.sheet_data.values import check_fixed
from cubilete.store import rolls, sheets, tables
from cubilete.systems.system import Throw

_OUT_OF = re.compile(r"([-+−]?\d+)\s*/\s*(\d+)")  # `12/30`, as a counter is shown
_EVERYONE = ("todos", "all")


def known(ctx: Context, sheet: Sheet) -> list[Counter]:
    return sheets.counters_of(ctx.db, sheet.id, hidden_too=ctx.is_gm)


def _named(counters: list[Counter], name: str, hidden: bool | None, *, whole: bool) -> Counter:
    name = _as_on_sheet(counters, name)
    names = Names((c.name, c) for c in counters if hidden in (None, c.hidden))
    if len({counter.hidden for counter in names.exact(name)}) > 1:
        raise UserError("track.which", name=name)
    return names.one(name, "track.unknown", whole=whole)


def _to_set(counters: list[Counter], name: str, hidden: bool | None) -> Counter | None:
    """The counter with this whole name, or None for a new one."""
    name = _as_on_sheet(counters, name)
    same = [counter for counter in counters if fold(counter.name) == fold(name)]
    if same:
        return _named(counters, name, hidden, whole=True) if same[1:] else same[0]
    # A new counter would be visible, and announce the value that was meant for the hidden one.
    meant = Names((c.name, c.name) for c in counters if c.hidden).matching(name)
    if meant and hidden is None:
        raise UserError("track.like_hidden", name=name, hidden=meant[0])
    return None


def _maximum(sheet: Sheet, text: str) -> str | None:
    check_fixed(text, sheet)
    if sheet.traits.evaluate(text) < 0:
        raise UserError("track.negative_maximum")
    return None if text == "0" else sheet.traits.spell_out(text)


def complete(ctx: Context, typed: str, others: Others) -> list[Choice]:
    group, _ = _whose(ctx, others.get("character", ""))
    names = (counter.name for sheet in group[:MOST] for counter in known(ctx, sheet))
    return plainly(list(dict.fromkeys(names)), typed)


def complete_character(ctx: Context, typed: str, others: Others) -> list[Choice]:
    everyone = plainly([ctx.words.plain("track.everyone")], typed) if ctx.is_gm else []
    return [*everyone, *completion.own_character(ctx, typed, others)][:MOST]


def _as_on_sheet(counters: list[Counter], name: str) -> str:
    """`wounds` finds `heridas`, since a hit may have named it."""
    kind = kind_of(name)
    if kind is None or any(fold(counter.name) == fold(name) for counter in counters):
        return name
    return next((c.name for c in counters if kind_of(c.name) is kind), name)


def _whose(ctx: Context, character: str) -> tuple[list[Sheet], bool]:
    """The sheets, and whether they are the party. A character whose name starts so comes first."""
    if fold(character) not in _EVERYONE or characters.Cast(ctx).names.matching(character):
        return [characters.changeable(ctx, character)], False
    if not ctx.is_gm:
        raise UserError("error.gm_only")
    if not (party := characters.playing(ctx)):
        raise UserError("party.empty")
    if len(party) > limits.CHANGED_AT_ONCE:  # they are one write, which others may wait for
        raise UserError("party.too_large", count=len(party), most=limits.CHANGED_AT_ONCE)
    return characters.in_order(ctx, [sheet.id for sheet in party]), True


def set_(
    ctx: Context,
    name: str,
    value: str = "",
    max: str = "",
    character: str = "",
    hidden: bool | None = None,
) -> Reply:
    (group, everyone), name = _whose(ctx, character), checked_name(name)
    if hidden and not ctx.is_gm:
        raise UserError("track.hidden_gm_only")
    shown = _OUT_OF.fullmatch(value)
    value, limit = (shown[1], max or shown[2]) if shown else (value, max)
    made = [_set_one(ctx, sheet, name, value, limit, hidden) for sheet in group]
    reply = changes.shown(ctx, made)
    carries = _carries_blows(ctx, name) and any(one.change.amount for one in made)
    return changes.undoable(ctx, reply, made, offer_blows=carries) if everyone or carries else reply


def _carries_blows(ctx: Context, name: str) -> bool:
    return kind_of(name) is WOUNDS and wounds.has_blows(ctx.table)


def _set_one(
    ctx: Context, sheet: Sheet, name: str, value: str, limit: str, hidden: bool | None
) -> Made:
    counters = known(ctx, sheet)
    counter = _to_set(counters, name, hidden)
    if counter and counter.hidden and hidden is False and value:
        counter = None  # apparent wounds go beside the real ones, not over them
    before = counter or Counter(name, 0)
    changed = before if hidden is None else replace(before, hidden=hidden)
    _check_room([other for other in counters if other is not counter], changed)
    amount, throw = _amount(ctx, sheet, value) if value else (Amount(before.value, ""), None)
    maximum = _maximum(sheet, limit) if limit else before.maximum
    changed = replace(changed, value=checked_number(amount.number, name), maximum=maximum)
    saved = sheets.save_counter(ctx.db, sheet.id, changed)
    was = None if maximum == before.maximum else before.maximum or ""
    change = Change(sheet.id, saved.id or 0, saved.value - before.value, counter is None, was)
    return Made(sheet, change, _dice_note(ctx, sheet, saved, amount, throw), amount.secret)


def _check_room(others: list[Counter], counter: Counter) -> None:
    if sum(other.hidden == counter.hidden for other in others) >= limits.COUNTERS:
        raise UserError("error.too_many_counters", limit=limits.COUNTERS)


def _amount(ctx: Context, sheet: Sheet, text: str) -> tuple[Amount, Throw | None]:
    amount, throw = read_number(ctx, text, characters.scope(ctx, sheet))
    if amount.total is None or (throw and throw.outcome):
        raise UserError("error.one_roll")
    return amount, throw


def _dice_note(
    ctx: Context, sheet: Sheet, counter: Counter, amount: Amount, throw: Throw | None
) -> Markup | None:
    """Dice that changed a counter go in the history, like any others."""
    if throw is None:
        return None
    unseen = sheet.npc or counter.hidden or amount.secret
    visibility = Visibility.SECRET if unseen else Visibility.PUBLIC
    [number] = tables.take_numbers(ctx.db, ctx.place, "roll", announced=not unseen)
    attempt = Attempt(DICE, replace(amount, total=None))
    rolls.add(ctx.db, [thrown(ctx, number, attempt, throw, sheet, visibility, reason=counter.name)])
    return Markup(f"🎲 {escape(amount.label)}: {throw.working}")


def change(
    ctx: Context, name: str, amount: str, character: str = "", hidden: bool | None = None
) -> Reply:
    group, everyone = _whose(ctx, character)
    like = _shared(ctx, group, name, hidden) if everyone else None
    made = []
    for sheet in group:
        counter = _to_change(ctx, sheet, like.name if like else name, hidden, like)
        by, throw = _amount(ctx, sheet, amount)
        note = _dice_note(ctx, sheet, counter, by, throw)
        made.append(changes.add(ctx, sheet, counter, by.number, note, secret=by.secret))
    carries = _carries_blows(ctx, counter.name)
    return changes.undoable(ctx, changes.shown(ctx, made), made, offer_blows=carries)


def _shared(ctx: Context, group: list[Sheet], name: str, hidden: bool | None) -> Counter:
    """The party's counter as a blank, so that a character who lacks it can be given one."""
    everyones = sheets.counters_of_all(ctx.db, [sheet.id for sheet in group]).values()
    blanks = {
        (fold(c.name), c.hidden): Counter(c.name, 0, None, c.hidden)
        for own in everyones
        for c in own
    }
    if kind_of(name) and not any(key == fold(name) for key, _ in blanks):
        return Counter(name, 0, hidden=bool(hidden))
    return _named(list(blanks.values()), name, hidden, whole=False)


def _to_change(
    ctx: Context, sheet: Sheet, name: str, hidden: bool | None, like: Counter | None
) -> Counter:
    """A wound counter, or one that the rest of the party has, is made when it is missing."""
    counters, kind = known(ctx, sheet), kind_of(name)
    names = Names((c.name, c) for c in counters if hidden in (None, c.hidden))
    found = (names.exact if like else names.matching)(_as_on_sheet(counters, name))
    if found or not (kind or like) or (hidden and not ctx.is_gm):
        return _named(counters, name, hidden, whole=bool(like))
    new = like or Counter(checked_name(name), 0, hidden=bool(hidden))
    _check_room(counters, new)
    return (
        replace(new, maximum=wounds.counters_for(ctx, sheet, kind, [])[0].maximum) if kind else new
    )


def show(ctx: Context, character: str = "") -> Reply:
    sheet = characters.readable(ctx, character)
    seen = standing_of(ctx, sheet, ctx.viewer)
    if not (seen.gauges or seen.conditions):
        raise UserError("track.none", name=sheet.name)
    text = join([sheet.name, *(f"{g.name} {signed(g.value)}" for g in seen.gauges[:5])])
    return Reply(text, Card(escape(sheet.name), in_full(ctx.words, seen)), private=True)


def remove(ctx: Context, name: str, character: str = "", hidden: bool | None = None) -> Reply:
    sheet = characters.changeable(ctx, character)
    counter = _named(known(ctx, sheet), name, hidden, whole=True)
    public = any(gauge.id == counter.id for gauge in standing_of(ctx, sheet, ANYONE).gauges)
    sheets.remove_counters(ctx.db, [counter])
    note = ctx.words.say("track.removed", name=counter.name, value=counter.value)
    return Reply(heading(ctx, sheet, note), private=not public)
