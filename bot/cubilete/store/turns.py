"""The turn order of each channel."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from sqlalchemy import bindparam, delete, insert, select, update

from cubilete.model.turns import Turn, TurnOrder
from cubilete.store import Connection, mentions
from cubilete.store.columns import columns_for, record_of, row_of
from cubilete.store.prepared import Prepared, PreparedIn
from cubilete.store.schema import sheets, turn_orders
from cubilete.store.tables import at_table

_UNDRAWN = 10**9  # past any step that a channel's counter will give
_ORDER = Prepared(
    select(*columns_for(TurnOrder, turn_orders)).where(
        turn_orders.c.channel_id == bindparam("channel")
    )
)
_SEATED = PreparedIn(select(sheets.c.id, sheets.c.name, sheets.c.owner_id), sheets.c.id)


def get(db: Connection, channel_id: int) -> TurnOrder | None:
    """With each name and player as its sheet has them now, and without the sheets that are gone."""
    if not (rows := _ORDER(db, {"channel": channel_id})):
        return None
    order = record_of(TurnOrder, rows[0])
    seated_ids = {turn.sheet_id for turn in order.turns if turn.sheet_id}
    found = {sheet_id: (name, owner_id) for sheet_id, name, owner_id in _SEATED(db, seated_ids)}
    current = (
        _named(turn, *found[turn.sheet_id]) if turn.sheet_id in found else turn
        for turn in order.turns
    )
    order = replace(order, turns=tuple(current))
    gone = seated_ids - found.keys()
    return without(order, lambda turn: turn.sheet_id in gone) if gone else order


def without(order: TurnOrder, leaves: Callable[[Turn], bool]) -> TurnOrder:
    """For those who leave by no command of the fight's, so that no new card is drawn."""
    left = order.without(leaves)
    if not left.turns or left.now == order.now:
        return left
    # A new step, or the last card's Next would skip whoever has inherited the turn.
    return replace(left, step=order.step % _UNDRAWN + _UNDRAWN)


@lru_cache(maxsize=2048)  # every action in a fight reads the whole order
def _named(turn: Turn, name: str, user_id: int | None) -> Turn:
    return replace(turn, name=name, user_id=user_id)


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
    mentions.note(db, mentions.Record.FIGHT, order.channel_id, 0, (t.user_id for t in turns))


def remove(db: Connection, channel_id: int) -> None:
    db.execute(delete(turn_orders).where(turn_orders.c.channel_id == channel_id))
