"""The turn order of each channel."""

from dataclasses import replace

from sqlalchemy import delete, insert, select, update

from cubilete.model.turns import TurnOrder
from cubilete.store import Connection
from cubilete.store.columns import row_of
from cubilete.store.schema import sheets, turn_orders
from cubilete.store.tables import at_table

_UNDRAWN = 10**9  # past any step that a channel's counter will give


def get(db: Connection, channel_id: int) -> TurnOrder | None:
    """With each name and player as its sheet has them now, and without the sheets that are gone."""
    row = db.execute(select(turn_orders).where(turn_orders.c.channel_id == channel_id)).first()
    if row is None:
        return None
    order = TurnOrder(**row._asdict())
    listed = select(sheets.c.id, sheets.c.name, sheets.c.owner_id)
    seated = listed.where(sheets.c.id.in_([turn.sheet_id for turn in order.turns]))
    found = {sheet.id: sheet for sheet in db.execute(seated)}
    current = (
        replace(turn, name=sheet.name, user_id=sheet.owner_id)
        if (sheet := found.get(turn.sheet_id))
        else turn
        for turn in order.turns
    )
    order = replace(order, turns=tuple(current))
    left = order.without(lambda turn: bool(turn.sheet_id) and turn.sheet_id not in found)
    # A new step, or the last card's Next would skip whoever has inherited the turn.
    return (
        replace(left, step=order.step % _UNDRAWN + _UNDRAWN)
        if left.turns and left.now != order.now
        else left
    )


def at(db: Connection, table_id: int) -> list[TurnOrder]:
    """The fights that are running in any of a table's channels."""
    running = select(turn_orders.c.channel_id).where(at_table(turn_orders.c.channel_id, table_id))
    return [order for channel_id in db.scalars(running).all() if (order := get(db, channel_id))]


def save(db: Connection, order: TurnOrder) -> None:
    turns = tuple(replace(t, name="", user_id=None) if t.sheet_id else t for t in order.turns)
    row = row_of(replace(order, turns=turns))
    chosen = update(turn_orders).where(turn_orders.c.channel_id == order.channel_id)
    if not db.execute(chosen, row).rowcount:
        db.execute(insert(turn_orders), row)


def remove(db: Connection, channel_id: int) -> None:
    db.execute(delete(turn_orders).where(turn_orders.c.channel_id == channel_id))
