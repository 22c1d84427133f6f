"""Changes to counters: making them, showing them to whoever may see, and taking them back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cubilete.features.counters import routes
from cubilete.features.counters.routes import Change
from cubilete.framework import questions
from cubilete.framework.context import Context
from cubilete.language.markup import join
from cubilete.language.text import signed
from cubilete.model.counters import BLOWS, Counter
from cubilete.model.errors import UserError
from cubilete.model.reply import Button, Reply
from cubilete.model.tables import ANYONE
from cubilete.play import characters, parts, wounds
from cubilete.play.standing import standings
from cubilete.play.state_lines import gauge_line, heading
from cubilete.sheet_data.sheet import Sheet
from cubilete.store import sheets


class Made(NamedTuple):
    sheet: Sheet
    change: Change
    note: str | None = None
    secret: bool = False
    """The amount came from an NPC."""


def add(
    ctx: Context,
    sheet: Sheet,
    counter: Counter,
    amount: int,
    note: str | None = None,
    *,
    secret: bool = False,
) -> Made:
    saved, moved = wounds.add(ctx, sheet, counter, amount)
    change = Change(sheet.id, saved.id or 0, moved, created=counter.id is None)
    return Made(sheet, change, join([signed(moved, plus=True), note]), secret)


def shown(ctx: Context, made: Sequence[Made]) -> Reply:
    """Public only if the channel's view holds every counter. A private card stays private."""
    changed = {one.change.counter for one in made}
    group = {one.sheet.id: one.sheet for one in made}.values()
    seen = standings(ctx, group, ANYONE)
    public = changed <= {gauge.id for own in seen.values() for gauge in own.gauges}
    if not public:
        seen = standings(ctx, group, ctx.viewer)
    notes = {one.sheet.id: one.note for one in made}
    entries = (
        parts.lines(
            heading(ctx, sheet, notes[sheet.id]),
            *(gauge_line(gauge) for gauge in seen[sheet.id].gauges if gauge.id in changed),
        )
        for sheet in group
    )
    private = not public or ctx.caller.on_private_card or any(one.secret for one in made)
    return Reply(parts.lines(*entries), private=private)


def undoable(
    ctx: Context, reply: Reply, made: Sequence[Made], *, offer_blows: bool = False
) -> Reply:
    draft_id = questions.keep(ctx, routes.Changed(changes=tuple(one.change for one in made)))
    buttons = [Button(ctx.words.plain("button.undo"), routes.Undo(draft_id))]
    if offer_blows and any(one.change.amount for one in made):
        buttons.insert(
            0,
            Button(ctx.words.plain("button.also_blows"), routes.AlsoBlows(draft_id), primary=True),
        )
    return replace(reply, buttons=tuple(buttons))


def _still_there(ctx: Context, draft_id: int) -> list[tuple[Sheet, Counter, Change]]:
    found = []
    for change in questions.take(ctx, routes.Changed, draft_id, or_gm=True).changes:
        if (sheet := characters.still_there(ctx, change.sheet)) and (ctx.is_gm or not sheet.npc):
            characters.controlled(ctx, sheet)
            counters = sheets.counters_of(ctx.db, sheet.id, hidden_too=ctx.is_gm)
            found += [(sheet, c, change) for c in counters if c.id == change.counter]
    if not found:
        raise UserError("error.gone")
    return found


def also_blows(ctx: Context, to: routes.AlsoBlows) -> Reply:
    """In Sombra a herida carries a golpe with it, taken or healed. One Undo then covers both."""
    made = []
    for sheet, counter, change in _still_there(ctx, to.draft):
        alike = [
            c
            for c in sheets.counters_of(ctx.db, sheet.id, hidden_too=ctx.is_gm)
            if c.hidden == counter.hidden
        ]
        blows = replace(wounds.counters_for(ctx, sheet, BLOWS, alike)[0], hidden=counter.hidden)
        carried = add(ctx, sheet, blows, change.amount)
        made += [carried, Made(sheet, change, signed(change.amount, plus=True))]
    return replace(undoable(ctx, shown(ctx, made), made), replaces=True)


def undo(ctx: Context, to: routes.Undo) -> Reply:
    """Takes each amount back off, so that changes made since still count."""
    made, unused = [], []
    for sheet, counter, change in _still_there(ctx, to.draft):
        if change.maximum_before is not None:
            counter = replace(counter, maximum=change.maximum_before or None)
        saved, _ = wounds.add(ctx, sheet, counter, -change.amount)
        made.append(
            Made(
                sheet,
                change,
                ctx.words.say("track.undone", amount=signed(change.amount, plus=True)),
            )
        )
        unused += [saved] if change.created and saved.value == 0 else []
    reply = replace(shown(ctx, made), replaces=True)
    sheets.remove_counters(ctx.db, unused)
    return reply
