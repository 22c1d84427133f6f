"""`/condition`. `play.attempts.hindered` applies them, and `rounds` ends them."""

from collections.abc import Callable
from dataclasses import replace

from cubilete.framework.completion import Others, plainly
from cubilete.framework.context import Context
from cubilete.language.markup import Markup
from cubilete.language.text import fold, split_list
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.model.reply import Choice, Reply, whisper
from cubilete.model.tables import ANYONE, Viewer
from cubilete.model.turns import Condition
from cubilete.play import characters
from cubilete.play.standing import standing_of
from cubilete.play.state_lines import condition_text, heading
from cubilete.sheet_data.names import Names, checked_name
from cubilete.sheet_data.sheet import Sheet
from cubilete.sheet_data.values import read_value
from cubilete.store import sheets, turns
from cubilete.systems import SYSTEMS


def add(
    ctx: Context,
    name: str,
    penalty: str = "",
    rounds: int | None = None,
    only: str = "",
    character: str = "",
) -> Reply:
    """One of the same name takes the old one's place."""
    sheet, name = characters.changeable(ctx, character), checked_name(name)
    others = [c for c in sheet.conditions if fold(c.name) != fold(name)]
    if len(others) >= limits.CONDITIONS:
        raise UserError("condition.too_many", limit=limits.CONDITIONS)
    if only and not penalty:
        raise UserError("condition.only_needs_penalty")
    traits = [
        sheet.traits.names.one(typed, "error.unknown_trait").name
        for typed in filter(None, split_list(only))
    ]
    own_turn = any(
        order.turns and order.now.sheet_id == sheet.id and order.now.only_round is None
        for order in (turns.at(ctx.db, ctx.table.id) if rounds else ())
    )
    condition = Condition(name, _points(ctx, sheet, penalty), tuple(traits), rounds, own_turn)
    sheets.set_conditions(ctx.db, sheet.id, [*others, condition])
    after = replace(sheet, conditions=(condition,))
    return _told(
        ctx,
        sheet,
        lambda viewer: condition_text(ctx.words, standing_of(ctx, after, viewer).conditions[0]),
    )


def _points(ctx: Context, sheet: Sheet, penalty: str) -> int:
    system = SYSTEMS[ctx.table.system or "sombra"]
    return read_value(
        system.expand(penalty or "0"), characters.scope(ctx, sheet, npcs=False)
    ).number


def remove(ctx: Context, name: str, character: str = "") -> Reply:
    sheet = characters.changeable(ctx, character)
    gone = Names((c.name, c) for c in sheet.conditions).one(name, "condition.unknown")
    sheets.set_conditions(ctx.db, sheet.id, (c for c in sheet.conditions if c is not gone))
    return _told(ctx, sheet, lambda _: ctx.words.say("condition.removed", condition=gone.name))


def _told(ctx: Context, sheet: Sheet, note: Callable[[Viewer], Markup]) -> Reply:
    """Of an NPC the GM is told all, and the channel a name, if the NPC is in its fight."""
    public = Reply(heading(ctx, sheet, note(ANYONE)))
    if not sheet.npc:
        return public
    order = turns.get(ctx.db, ctx.channel)
    fighting = order and any(turn.sheet_id == sheet.id for turn in order.turns)
    return whisper(heading(ctx, sheet, note(ctx.viewer))).followed_by(public if fighting else None)


def complete(ctx: Context, typed: str, others: Others) -> list[Choice]:
    sheet = characters.changeable(ctx, others.get("character", ""))
    return plainly([condition.name for condition in sheet.conditions], typed)
