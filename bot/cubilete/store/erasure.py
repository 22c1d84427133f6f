"""Deleting a table, or anything else that may be large, in short steps.

A step keeps no state and leaves nothing dangling, so one that is interrupted is simply run again.
"""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, Connection, Table, delete, select, tuple_

from cubilete.store.schema import contests, drafts, requests, rolls, sheets, turn_orders
from cubilete.store.tables import at_table

ROWS_A_STEP = 500
LARGE_ROWS_A_STEP = 20
_LARGE = (sheets, drafts)
HISTORY = (turn_orders, requests, contests, rolls)
"""What a channel holds, each before what it refers to."""


def delete_some(db: Connection, chosen: Iterable[tuple[Table, ColumnElement[bool]]]) -> bool:
    """One step through these rows, in order. True while more may be left."""
    for table, condition in chosen:
        limit = LARGE_ROWS_A_STEP if table in _LARGE else ROWS_A_STEP
        some = select(*table.primary_key).where(condition).limit(limit).correlate(None)
        if db.execute(delete(table).where(tuple_(*table.primary_key).in_(some))).rowcount == limit:
            return True
    return False


def reset_table(db: Connection, table_id: int) -> bool:
    """One step. The channels' counters stay, so that an old button never points at a new roll.

    Drafts go last, since one of them is the question whose button resumes this.
    """
    history = [(table, at_table(table.c.channel_id, table_id)) for table in HISTORY]
    rest = (
        (sheets, sheets.c.table_id == table_id),
        (drafts, at_table(drafts.c.channel_id, table_id)),
    )
    return delete_some(db, [*history, *rest])
