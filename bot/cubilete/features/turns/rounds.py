"""How the turn passes and goes back. It is the one place where conditions run out."""

from dataclasses import replace

from cubilete.framework.context import Context
from cubilete.language.text import fold
from cubilete.model.errors import UserError
from cubilete.model.tables import ANYONE
from cubilete.model.turns import Condition, Pass, Tick, Turn, TurnOrder
from cubilete.play import characters
from cubilete.play.standing import standings
from cubilete.sheet_data.sheet import Sheet
from cubilete.store import sheets, tables, turns
from cubilete_rules.fights import Health

_TRAIL = 40
_NOBODY = Pass(turn_id=0, round=0)
"""For a turn that began because someone joined or left."""


def running(ctx: Context) -> TurnOrder:
    order = turns.get(ctx.db, ctx.channel)
    if order is None:
        raise UserError("turns.none")
    return order


def occupied(ctx: Context) -> TurnOrder:
    order = running(ctx)
    if not order.turns:
        raise UserError("turns.nobody")
    return order


def combatants(ctx: Context, order: TurnOrder) -> dict[int, Sheet]:
    return sheets.several(ctx.db, ctx.table.id, {t.sheet_id for t in order.turns if t.sheet_id})


def new_step(ctx: Context) -> int:
    return tables.take_numbers(ctx.db, ctx.place, "turn")[0]


def passed(ctx: Context, order: TurnOrder) -> TurnOrder:
    """At the next turn of someone who is standing."""
    left = Pass(order.now.id, order.round, tuple(_end_turn(ctx, order.now)))
    order = begun(ctx, order.forward(), left)
    # Last round's extra actions stay, so that going back finds them.
    return order.without(lambda turn: (turn.only_round or order.round) < order.round - 1)


def begun(ctx: Context, order: TurnOrder, left: Pass = _NOBODY) -> TurnOrder:
    """Starts a turn, skipping the fallen. A skipped turn still counts for conditions."""
    ticks = list(left.ticks)
    seen = standings(ctx, combatants(ctx, order).values(), ANYONE)
    fallen = {sheet_id for sheet_id, standing in seen.items() if standing.health is Health.DOWN}
    if any(turn.sheet_id not in fallen and turn.only_round is None for turn in order.turns):
        while order.now.sheet_id in fallen:
            ticks += _end_turn(ctx, order.now)
            order = order.forward()
    trail = (*order.trail, replace(left, ticks=tuple(ticks)))[-_TRAIL:]
    return replace(order, step=new_step(ctx), trail=trail)


def _end_turn(ctx: Context, turn: Turn) -> list[Tick]:
    sheet = None if turn.only_round else characters.still_there(ctx, turn.sheet_id)
    if sheet is None or not any(condition.turns for condition in sheet.conditions):
        return []
    ticks = [
        Tick(sheet.id, condition, _one_turn_later(condition)) for condition in sheet.conditions
    ]
    sheets.set_conditions(ctx.db, sheet.id, (tick.after for tick in ticks if tick.after))
    return [tick for tick in ticks if tick.after != tick.before]


def _one_turn_later(condition: Condition) -> Condition | None:
    if condition.turns is None or condition.fresh:
        return replace(condition, fresh=False)
    return replace(condition, turns=condition.turns - 1) if condition.turns > 1 else None


def gone_back(ctx: Context, order: TurnOrder) -> TurnOrder:
    """At the turn before, passing over any whose holder has left since."""
    places, trail = {turn.id: at for at, turn in enumerate(order.turns)}, list(order.trail)
    while trail:
        left = trail.pop()
        for tick in reversed(left.ticks):
            _restore(ctx, tick)
        if left.turn_id in places:
            return replace(
                order,
                current=places[left.turn_id],
                round=left.round,
                trail=tuple(trail),
                step=new_step(ctx),
            )
    raise UserError("turns.no_earlier")


def _restore(ctx: Context, tick: Tick) -> None:
    """Unless someone has changed or removed that condition since."""
    if sheet := characters.still_there(ctx, tick.sheet_id):
        conditions = {fold(condition.name): condition for condition in sheet.conditions}
        if conditions.get(fold(tick.before.name)) == tick.after:
            conditions[fold(tick.before.name)] = tick.before
            sheets.set_conditions(ctx.db, sheet.id, conditions.values())
