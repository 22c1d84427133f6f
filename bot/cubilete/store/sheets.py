"""Sheets and their counters. Every look-up names the table, so nothing crosses tables."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from threading import Lock
from typing import Any, NamedTuple

from cachetools import LRUCache, cached
from sqlalchemy import Connection, bindparam, delete, func, insert, or_, select, update

from cubilete.model.counters import Counter
from cubilete.model.lines import SavedRoll, Weapon
from cubilete.model.tables import Person, Table
from cubilete.model.turns import Condition
from cubilete.sheet_data.native import trait_objects
from cubilete.sheet_data.sheet import Listing, Portable, Sheet
from cubilete.sheet_data.traits import Traits, shared_trait
from cubilete.store import tables
from cubilete.store.columns import columns_for, field_names, row_of, to_json
from cubilete.store.prepared import Prepared, PreparedIn, update_of
from cubilete.store.schema import counters, sheets

_CACHED_TRAITS = 40_000  # some 12 MB
_AT_TABLE = sheets.c.table_id == bindparam("table")
_SHEETS = select(*columns_for(Sheet, sheets))
_BY_ID = PreparedIn(_SHEETS.where(_AT_TABLE), sheets.c.id)
_ACTIVE = Prepared(
    _SHEETS.where(_AT_TABLE, sheets.c.owner_id == bindparam("user"), sheets.c.active)
)
_LISTING = Prepared(
    select(*(sheets.c[name] for name in Listing._fields)).where(
        _AT_TABLE, or_(sheets.c.fight.is_(None), sheets.c.fight == bindparam("fight"))
    )
)
_NOTE_ATTACK = update_of(sheets, ["last_weapon", "last_target"], "id")
_SET_CONDITIONS = update_of(sheets, ["conditions"], "id")
_COUNTERS = PreparedIn(
    select(counters.c.sheet_id, *columns_for(Counter, counters)).order_by(counters.c.id),
    counters.c.sheet_id,
)
_ADD_COUNTER = Prepared(
    insert(counters).returning(counters.c.id), [c.name for c in counters.c if not c.primary_key]
)
_SAVE_COUNTER = update_of(counters, field_names(Counter), "id")


@cached(LRUCache(_CACHED_TRAITS, getsizeof=lambda traits: len(traits) + 1), key=str, lock=Lock())
def _traits(stored: str) -> Traits:
    """Keyed by the stored text itself, so it cannot go stale."""
    objects = json.loads(stored)
    values = {}
    for trait in objects:
        if "value" in trait:
            values[trait["name"]] = trait.pop("value")
        if "uses" in trait:
            trait["uses"] = tuple(trait["uses"])
    return Traits((shared_trait(**trait) for trait in objects), values)


def _stored(traits: Traits) -> str:
    """A formula is stored with its value and what it uses, so that a roll parses nothing."""
    objects = trait_objects(traits)
    for trait, written in zip(traits, objects, strict=True):
        if trait.formula is not None:
            written["value"] = traits.value(trait.name)
            written["uses"] = sorted(traits.needs(trait))
    return to_json(objects)


def _sheet(row: Sequence[Any]) -> Sheet:
    id_, name, owner_id, owner_name, active, version, traits, *rest = row
    return Sheet(id_, name, owner_id, owner_name, active, version, _traits(traits), *rest)


def get(db: Connection, table_id: int, sheet_id: int) -> Sheet | None:
    return several(db, table_id, [sheet_id]).get(sheet_id)


def active(db: Connection, table_id: int, user_id: int) -> Sheet | None:
    rows = _ACTIVE(db, {"table": table_id, "user": user_id})
    return _sheet(rows[0]) if rows else None


def several(db: Connection, table_id: int, sheet_ids: Collection[int]) -> dict[int, Sheet]:
    return {row[0]: _sheet(row) for row in _BY_ID(db, sheet_ids, table=table_id)}


def listing(db: Connection, table_id: int, *, fight: int = 0) -> list[Listing]:
    """The table's sheets, with the group members and extras of the fight in channel `fight`."""
    rows = _LISTING(db, {"table": table_id, "fight": fight})
    return sorted(map(Listing._make, rows))


def add(db: Connection, table: Table, name: str, owner: Person | None, traits: Traits) -> Sheet:
    tables.save(db, table)
    values = _new_row(table, name, owner) | {"traits": _stored(traits)}
    return _sheet(db.execute(insert(sheets).returning(*_SHEETS.selected_columns), values).one())


class Contents(NamedTuple):
    """A sheet's lines as they are stored, made ready outside the write."""

    traits: str
    weapons: tuple[Weapon, ...]
    saved_rolls: tuple[SavedRoll, ...]

    @classmethod
    def of(cls, sheet: Portable) -> "Contents":
        return cls(_stored(sheet.traits), sheet.weapons, sheet.saved_rolls)


def add_all(
    db: Connection, table: Table, new: Sequence[tuple[str, Person | None, Contents]]
) -> list[int]:
    """The ids of the new sheets, each given as its name, its owner and its contents."""
    if not new:
        return []
    tables.save(db, table)
    rows = [_new_row(table, name, owner) | contents._asdict() for name, owner, contents in new]
    db.execute(insert(sheets), rows)
    # Writes to a table never overlap, so its newest sheets are these.
    newest = select(sheets.c.id).where(_AT_TABLE).order_by(sheets.c.id.desc()).limit(len(new))
    return sorted(db.scalars(newest, {"table": table.id}))


def _new_row(table: Table, name: str, owner: Person | None) -> dict[str, object]:
    row: dict[str, object] = {"table_id": table.id, "name": name, "version": 1, "active": False}
    return row | {"owner_id": owner and owner.id, "owner_name": owner.name if owner else ""}


def rewrite_all(db: Connection, table_id: int, contents: Mapping[int, Contents]) -> None:
    """As `rewrite` does, for whole sheets by their ids."""
    copies = select(sheets.c.id, sheets.c.copy_of).where(_AT_TABLE, sheets.c.copy_of.is_not(None))
    family = [*((id_, id_) for id_ in contents), *db.execute(copies, {"table": table_id})]
    rows = [{"sheet": id_, **contents[of]._asdict()} for id_, of in family if of in contents]
    if rows:
        chosen = update(sheets).where(sheets.c.id == bindparam("sheet"))
        db.execute(chosen.values(version=sheets.c.version + 1), rows)
        edited = sheets.c.id.in_(list(contents)), sheets.c.copy_of.is_not(None)
        db.execute(update(sheets).where(*edited).values(copy_of=None))


def versions(db: Connection, table_id: int) -> dict[int, int]:
    query = select(sheets.c.id, sheets.c.version).where(_AT_TABLE)
    return {row.id: row.version for row in db.execute(query, {"table": table_id})}


def count(db: Connection, table_id: int, *, npc: bool) -> int:
    """The NPCs, or the players' sheets. A fight's passing combatants do not count."""
    whose = sheets.c.owner_id.is_(None) if npc else sheets.c.owner_id.is_not(None)
    query = select(func.count()).where(_AT_TABLE, whose, sheets.c.fight.is_(None))
    return db.execute(query, {"table": table_id}).scalar_one()


def _change(db: Connection, sheet_id: int, **values: object) -> None:
    db.execute(update(sheets).where(sheets.c.id == sheet_id).values(values))


def add_combatant(
    db: Connection, table: Table, fight: int, name: str, original: Sheet | None
) -> Sheet:
    """An NPC that lasts as long as this channel's fight: a copy of a sheet, or a blank extra."""
    made = add(db, table, name, None, original.traits if original else Traits())
    values: dict[str, Any] = {"fight": fight}
    if original:
        values |= {"copy_of": original.copy_of or original.id, "last_weapon": original.last_weapon}
        values |= {"weapons": original.weapons, "saved_rolls": original.saved_rolls}
    _change(db, made.id, **values)
    return replace(made, **values)


def rewrite(
    db: Connection,
    sheet_id: int,
    *,
    traits: Traits | None = None,
    weapons: tuple[Weapon, ...] | None = None,
    saved_rolls: tuple[SavedRoll, ...] | None = None,
) -> None:
    """Replace the parts that are given, on the sheet and on the copies that still follow it.

    A copy that is edited stops following, so that its own changes are never overwritten.
    """
    written = None if traits is None else _stored(traits)
    given = {"traits": written, "weapons": weapons, "saved_rolls": saved_rolls}
    values = {name: value for name, value in given.items() if value is not None}
    table_id = db.scalar(select(sheets.c.table_id).where(sheets.c.id == sheet_id))
    family = or_(sheets.c.id == sheet_id, sheets.c.copy_of == sheet_id)
    chosen = update(sheets).where(sheets.c.table_id == table_id, family)
    db.execute(chosen.values(**values, version=sheets.c.version + 1))
    _change(db, sheet_id, copy_of=None)


def set_conditions(db: Connection, sheet_id: int, conditions: Iterable[Condition]) -> None:
    _SET_CONDITIONS(db, {"id": sheet_id, "conditions": tuple(conditions)})


def note_attack(db: Connection, sheet_id: int, weapon: str | None, target_id: int) -> None:
    _NOTE_ATTACK(db, {"id": sheet_id, "last_weapon": weapon, "last_target": target_id})


def rename(db: Connection, sheet_id: int, name: str) -> None:
    _change(db, sheet_id, name=name)


def give(db: Connection, sheet_id: int, owner: Person) -> None:
    _change(db, sheet_id, owner_id=owner.id, owner_name=owner.name, active=False)


def activate(db: Connection, table_id: int, user_id: int, sheet_id: int) -> None:
    theirs = update(sheets).where(sheets.c.table_id == table_id, sheets.c.owner_id == user_id)
    db.execute(theirs.values(active=sheets.c.id == sheet_id))


def remove(db: Connection, sheet_id: int) -> None:
    db.execute(delete(sheets).where(sheets.c.id == sheet_id))


def remove_combatants(db: Connection, table_ids: Collection[int], fight: int) -> None:
    db.execute(delete(sheets).where(sheets.c.table_id.in_(table_ids), sheets.c.fight == fight))


def counters_of(db: Connection, sheet_id: int, *, hidden_too: bool) -> list[Counter]:
    found = counters_of_all(db, [sheet_id])[sheet_id]
    return [counter for counter in found if hidden_too or not counter.hidden]


def counters_of_all(db: Connection, sheet_ids: Collection[int]) -> dict[int, list[Counter]]:
    """The hidden ones included."""
    found: dict[int, list[Counter]] = {sheet_id: [] for sheet_id in sheet_ids}
    for sheet_id, *counter in _COUNTERS(db, sheet_ids):
        found[sheet_id].append(Counter(*counter))
    return found


def save_counter(db: Connection, sheet_id: int, counter: Counter) -> Counter:
    """The counter, which now has an id."""
    if counter.id is None:
        return replace(counter, id=_ADD_COUNTER(db, row_of(counter) | {"sheet_id": sheet_id})[0][0])
    _SAVE_COUNTER(db, row_of(counter))
    return counter


def remove_counters(db: Connection, removed: Iterable[Counter]) -> None:
    db.execute(delete(counters).where(counters.c.id.in_([counter.id for counter in removed])))
