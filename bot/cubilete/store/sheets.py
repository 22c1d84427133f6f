"""Sheets and their counters. Every look-up names the table, so nothing crosses tables."""

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached
from sqlalchemy import Connection, bindparam, delete, insert, select, update

from cubilete.model.tables import Person, Table
from cubilete.sheet_data.native import trait_objects
from cubilete.sheet_data.sheet import Counter, Listing, Sheet
from cubilete.sheet_data.traits import Trait, Traits
from cubilete.store import tables
from cubilete.store.columns import columns_for, row_of, to_json
from cubilete.store.prepared import Prepared
from cubilete.store.schema import counters, sheets

_CACHED_TRAITS = 40_000  # some 12 MB
_shared_trait = lru_cache(maxsize=2048)(Trait)  # most sheets in a game have the same traits
_AT_TABLE = sheets.c.table_id == bindparam("table")
_SHEETS = select(*columns_for(Sheet, sheets))
_ONE = _SHEETS.where(_AT_TABLE, sheets.c.id == bindparam("sheet"))
_ACTIVE = Prepared(
    _SHEETS.where(_AT_TABLE, sheets.c.owner_id == bindparam("user"), sheets.c.active)
)
_LISTING = select(*(sheets.c[name] for name in Listing._fields)).where(_AT_TABLE)


@cached(LRUCache(_CACHED_TRAITS, getsizeof=lambda traits: len(traits) + 1), key=str, lock=Lock())
def _traits(stored: str) -> Traits:
    """Keyed by the stored text itself, so it cannot go stale."""
    return Traits(_shared_trait(**trait) for trait in json.loads(stored))


def _sheet(row: Sequence[Any]) -> Sheet:
    id_, name, owner_id, owner_name, active, version, traits = row
    return Sheet(id_, name, owner_id, owner_name, active, version, _traits(traits))


def get(db: Connection, table_id: int, sheet_id: int) -> Sheet | None:
    row = db.execute(_ONE, {"table": table_id, "sheet": sheet_id}).first()
    return _sheet(row) if row else None


def active(db: Connection, table_id: int, user_id: int) -> Sheet | None:
    rows = _ACTIVE(db, {"table": table_id, "user": user_id})
    return _sheet(rows[0]) if rows else None


def listing(db: Connection, table_id: int) -> list[Listing]:
    return sorted(map(Listing._make, db.execute(_LISTING, {"table": table_id}).all()))


def owned_anywhere(db: Connection, user_id: int) -> list[tuple[int, Sheet]]:
    """Each with its table's id."""
    query = _SHEETS.add_columns(sheets.c.table_id).where(sheets.c.owner_id == user_id)
    return [(row.table_id, _sheet(row[:-1])) for row in db.execute(query.order_by(sheets.c.id))]


def add(db: Connection, table: Table, name: str, owner: Person | None, traits: Traits) -> Sheet:
    tables.save(db, table)
    values = {"table_id": table.id, "name": name, "version": 1, "active": False}
    values |= {"owner_id": owner and owner.id, "owner_name": owner.name if owner else ""}
    values |= {"traits": to_json(trait_objects(traits))}
    return _sheet(db.execute(insert(sheets).returning(*_SHEETS.selected_columns), values).one())


def _change(db: Connection, sheet_id: int, **values: object) -> None:
    db.execute(update(sheets).where(sheets.c.id == sheet_id).values(values))


def set_traits(db: Connection, sheet_id: int, traits: Traits) -> None:
    _change(db, sheet_id, traits=to_json(trait_objects(traits)), version=sheets.c.version + 1)


def rename(db: Connection, sheet_id: int, name: str) -> None:
    _change(db, sheet_id, name=name)


def give(db: Connection, sheet_id: int, owner: Person) -> None:
    _change(db, sheet_id, owner_id=owner.id, owner_name=owner.name, active=False)


def activate(db: Connection, table_id: int, user_id: int, sheet_id: int) -> None:
    theirs = update(sheets).where(sheets.c.table_id == table_id, sheets.c.owner_id == user_id)
    db.execute(theirs.values(active=sheets.c.id == sheet_id))


def remove(db: Connection, sheet_id: int) -> None:
    db.execute(delete(sheets).where(sheets.c.id == sheet_id))


def counters_of(db: Connection, sheet_id: int, *, hidden_too: bool) -> list[Counter]:
    query = select(*columns_for(Counter, counters)).where(counters.c.sheet_id == sheet_id)
    found = (Counter(*row) for row in db.execute(query.order_by(counters.c.id)))
    return [counter for counter in found if hidden_too or not counter.hidden]


def save_counter(db: Connection, sheet_id: int, counter: Counter) -> None:
    values = {key: value for key, value in row_of(counter).items() if key != "id"}
    if counter.id is None:
        db.execute(insert(counters), {**values, "sheet_id": sheet_id})
    else:
        db.execute(update(counters).where(counters.c.id == counter.id), values)


def remove_counters(db: Connection, removed: Iterable[Counter]) -> None:
    db.execute(delete(counters).where(counters.c.id.in_([counter.id for counter in removed])))
