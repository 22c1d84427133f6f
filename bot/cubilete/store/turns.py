"""The turn order of each channel."""

from sqlalchemy import Connection, delete, insert, select

from cubilete.model.turns import TurnOrder
from cubilete.store.columns import row_of
from cubilete.store.schema import turn_orders


def get(db: Connection, channel_id: int) -> TurnOrder | None:
    row = db.execute(select(turn_orders).where(turn_orders.c.channel_id == channel_id)).first()
    return TurnOrder(**row._asdict()) if row else None


def save(db: Connection, order: TurnOrder) -> None:
    remove(db, order.channel_id)
    db.execute(insert(turn_orders), row_of(order))


def remove(db: Connection, channel_id: int) -> None:
    db.execute(delete(turn_orders).where(turn_orders.c.channel_id == channel_id))
