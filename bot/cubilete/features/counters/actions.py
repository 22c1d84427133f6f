"""`/track`: wounds, ammunition and the like.

To a player a hidden counter does not exist, so a visible one may share its name.
"""

import re
from dataclasses import replace

from cubilete.features.counters import routes
from cubilete.features.counters.cards import counter_line
from cubilete.language.markup import Markup, bold, escape, join
from cubilete.language.text import fold, signed
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.model.reply import Button, Card, Choice, Reply
from cubilete.play import characters, parts, questions
from cubilete.play.completion import Others, plainly
from cubilete.play.context import Context
from cubilete.sheet_data.names import Names, checked_name
from cubilete.sheet_data.sheet import Counter, Sheet
from cubilete.sheet_data.traits import checked_number
from cubilete.sheet_data.values import read_value
from cubilete.store import sheets

_OUT_OF = re.compile(r"([-+−]?\d+)\s*/\s*(\d+)")  # `12/30`, as a counter is shown


def known(ctx: Context, sheet: Sheet) -> list[Counter]:
    return sheets.counters_of(ctx.db, sheet.id, hidden_too=ctx.is_gm)


def _named(counters: list[Counter], name: str, hidden: bool | None, *, whole: bool) -> Counter:
    names = Names((c.name, c) for c in counters if hidden in (None, c.hidden))
    if len({counter.hidden for counter in names.exact(name)}) > 1:
        raise UserError("track.which", name=name)
    return names.one(name, "track.unknown", whole=whole)


def _to_set(counters: list[Counter], name: str, hidden: bool | None) -> Counter | None:
    """The counter with this whole name, or None for a new one."""
    same = [counter for counter in counters if fold(counter.name) == fold(name)]
    if same:
        return _named(counters, name, hidden, whole=True) if same[1:] else same[0]
    # A new counter would be visible, and announce the value that was meant for the hidden one.
    meant = Names((c.name, c.name) for c in counters if c.hidden).matching(name)
    if meant and hidden is None:
        raise UserError("track.like_hidden", name=name, hidden=meant[0])
    return None


def _number(ctx: Context, sheet: Sheet, text: str) -> tuple[int, bool]:
    """The number, and whether it comes from an NPC."""
    amount = read_value(text, characters.scope(ctx, sheet))
    return amount.number, amount.secret


def _maximum(sheet: Sheet, text: str) -> str | None:
    if sheet.traits.evaluate(text) < 0:
        raise UserError("track.negative_maximum")
    return None if text == "0" else sheet.traits.spell_out(text)


def set_(
    ctx: Context,
    name: str,
    value: str = "",
    max: str = "",
    character: str = "",
    hidden: bool | None = None,
) -> Reply:
    sheet, name = characters.changeable(ctx, character), checked_name(name)
    if hidden and not ctx.is_gm:
        raise UserError("track.hidden_gm_only")
    shown = _OUT_OF.fullmatch(value)
    value, limit = (shown[1], max or shown[2]) if shown else (value, max)
    counters = known(ctx, sheet)
    counter = _to_set(counters, name, hidden)
    if counter and counter.hidden and hidden is False and value:
        counter = None  # apparent wounds go beside the real ones, not over them
    changed = counter or Counter(name, 0)
    if hidden is not None:
        changed = replace(changed, hidden=hidden)
    if sum(c.hidden == changed.hidden for c in counters if c is not counter) >= limits.COUNTERS:
        raise UserError("error.too_many_counters", limit=limits.COUNTERS)
    number, secret = _number(ctx, sheet, value) if value else (changed.value, False)
    maximum = _maximum(sheet, limit) if limit else changed.maximum
    changed = replace(changed, value=number, maximum=maximum)
    sheets.save_counter(ctx.db, sheet.id, changed)
    return _reply(ctx, sheet, changed, secret=secret)


def change(
    ctx: Context, name: str, amount: str, character: str = "", hidden: bool | None = None
) -> Reply:
    sheet = characters.changeable(ctx, character)
    counter = _named(known(ctx, sheet), name, hidden, whole=False)
    by, secret = _number(ctx, sheet, amount)
    draft_id = questions.keep(ctx, routes.Changed(sheet.id, counter.id or 0, by))
    reply = _reply(ctx, sheet, _add(ctx, sheet, counter, by), signed(by, plus=True), secret=secret)
    return replace(reply, buttons=(Button(ctx.words.plain("button.undo"), routes.Undo(draft_id)),))


def undo(ctx: Context, to: routes.Undo) -> Reply:
    """Takes the amount back off, so that changes made since still count."""
    kept = questions.take(ctx, routes.Changed, to.draft, or_gm=True)
    sheet = characters.controlled(ctx, characters.by_id(ctx, kept.sheet))
    counter = next((c for c in known(ctx, sheet) if c.id == kept.counter), None)
    if counter is None:
        raise UserError("error.gone")
    note = ctx.words.say("track.undone", amount=signed(kept.amount, plus=True))
    reply = _reply(ctx, sheet, _add(ctx, sheet, counter, -kept.amount), note)
    # The pressed card may be public, and the counter hidden since.
    return reply if reply.private else replace(reply, replaces=True)


def _add(ctx: Context, sheet: Sheet, counter: Counter, amount: int) -> Counter:
    counter = replace(counter, value=checked_number(counter.value + amount, counter.name))
    sheets.save_counter(ctx.db, sheet.id, counter)
    return counter


def _reply(
    ctx: Context, sheet: Sheet, counter: Counter, *notes: str, secret: bool = False
) -> Reply:
    text = parts.lines(_heading(ctx, sheet, *notes), counter_line(counter, sheet.traits))
    return Reply(text, private=sheet.npc or counter.hidden or secret)


def _heading(ctx: Context, sheet: Sheet, *notes: str) -> Markup:
    by_gm = ctx.words.say("track.by_gm") if characters.someone_elses(ctx, sheet) else None
    return join([bold(sheet.name), *notes, by_gm])


def show(ctx: Context, character: str = "") -> Reply:
    sheet = characters.readable(ctx, character)
    if not (counters := known(ctx, sheet)):
        raise UserError("track.none", name=sheet.name)
    body = parts.lines(*(counter_line(counter, sheet.traits) for counter in counters))
    text = join([sheet.name, *(f"{c.name} {signed(c.value)}" for c in counters[:5])])
    return Reply(text, Card(escape(sheet.name), body), private=True)


def remove(ctx: Context, name: str, character: str = "", hidden: bool | None = None) -> Reply:
    sheet = characters.changeable(ctx, character)
    counter = _named(known(ctx, sheet), name, hidden, whole=True)
    sheets.remove_counters(ctx.db, [counter])
    note = ctx.words.say("track.removed", name=counter.name, value=counter.value)
    return Reply(_heading(ctx, sheet, note), private=sheet.npc or counter.hidden)


def complete(ctx: Context, typed: str, others: Others) -> list[Choice]:
    sheet = characters.changeable(ctx, others.get("character", ""))
    return plainly(list(dict.fromkeys(c.name for c in known(ctx, sheet))), typed)
