"""Part of revision 0003, and as frozen as it is: fills the journal from what used to stand in for
one. That was each hit's changes, the counters' Undo drafts, and each fight's trail of turns."""

import json
import unicodedata
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any

import sqlalchemy as sa
from alembic import op

Json = dict[str, Any]

_WOUNDS = ("heridas", "wounds", "golpes", "blows")
_REACH = timedelta(days=30)
_CHANGE: Json = {
    **dict.fromkeys(("key", "whose"), ""),
    **dict.fromkeys(("player_id", "roll", "undone_by")),
    "told": [],
    "sight": "all",
    "guarded": False,
    "passing": False,
    "moved": 0,
}


@dataclass
class _Entry:
    channel_id: int
    time: datetime
    user_id: int | None = None
    user_name: str = ""
    announced: bool = True
    id: int | None = None
    changes: list[Json] = field(default_factory=list)
    steps: list[tuple[int, Json]] = field(default_factory=list)
    """Each counter's id, and what was done to it."""


def _run(statement: str, **values: object) -> sa.CursorResult[Any]:
    return op.get_bind().execute(sa.text(statement), values)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _time(stored: Any) -> datetime:
    return datetime.fromisoformat(stored) if isinstance(stored, str) else stored


def _fold(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold()).replace("n\u0303", "ñ")
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def fill(table_of: dict[int, int]) -> None:
    _hide_twins()
    sheets = {row.id: row for row in _run("SELECT id, name, owner_id FROM sheets")}
    entries = sorted([*_hits(), *_counter_drafts()], key=lambda entry: entry.time)
    entries = [*_with_counter_changes(entries, sheets), *_fights(sheets)]
    _insert([entry for entry in entries if entry.changes], table_of)


def _hide_twins() -> None:
    """A visible wound counter beside a hidden one of the other kind gave its number away."""
    wounded: dict[int, list[sa.Row[Any]]] = {}
    for row in _run("SELECT id, sheet_id, name, hidden FROM counters"):
        if _fold(row.name) in _WOUNDS:
            wounded.setdefault(row.sheet_id, []).append(row)
    for pair in (rows for rows in wounded.values() if len(rows) == 2):
        kinds = {_WOUNDS.index(_fold(row.name)) // 2 for row in pair}
        if len(kinds) == 2 and any(row.hidden for row in pair):
            _run(
                "UPDATE counters SET hidden = true WHERE id IN (:a, :b)", a=pair[0].id, b=pair[1].id
            )


def _hits() -> list[_Entry]:
    entries = []
    query = """SELECT channel_id, number, time, user_id, user_name, sheet_id, attack, waiting
        FROM rolls WHERE attack IS NOT NULL"""
    for roll in _run(query).all():
        attack = json.loads(roll.attack)
        hit = attack.get("hit") or {}
        moved = hit.pop("changes", [])
        attack["strike"] = _strike(roll, attack)
        change = "UPDATE rolls SET attack = :attack WHERE channel_id = :channel AND number = :n"
        _run(change, attack=_json(attack), channel=roll.channel_id, n=roll.number)
        if hit.get("landing") in ("landed", "waiting"):
            entry = _Entry(roll.channel_id, _time(roll.time), roll.user_id, roll.user_name)
            ends = {"before": "undone", "after": hit["landing"]}
            held = {side: {"text": landing} for side, landing in ends.items()}
            where = {"subject": roll.channel_id, "key": str(roll.number), "roll": roll.number}
            entry.changes = [{"kind": "hit", "told": [ends], "held": held, **where}]
            entry.steps = [(id_, {"amount": amount, "roll": roll.number}) for id_, amount in moved]
            entries.append(entry)
    return entries


def _strike(roll: sa.Row[Any], attack: Json) -> Json | None:
    """What the attack would do, for correcting it. A shot kept none, so its weapon is looked up."""
    if attack.get("contest"):
        query = "SELECT strike FROM contests WHERE channel_id = :channel AND number = :n"
        stored = _run(query, channel=roll.channel_id, n=attack["contest"]).scalar()
        return json.loads(stored) if stored else None
    if attack["target"]["sheet_id"] is None or roll.user_id is None:
        return None
    query = """SELECT traits, weapons, damage_types FROM sheets
        JOIN tables ON tables.id = sheets.table_id WHERE sheets.id = :id"""
    sheet = _run(query, id=roll.sheet_id or 0).first()
    traits, weapons, types = map(json.loads, sheet) if sheet else ([], [], [])
    own = (weapon.get("damage") for weapon in weapons if weapon["name"] == attack["weapon"])
    damage = (attack.get("hit") or {}).get("formula") or next(own, None) or "?"
    return {
        "weapon": attack["weapon"],
        "target": attack["target"],
        "damage": damage,
        "house_rule": dict(types).get(damage[: len(damage) - len(damage.lstrip("IV"))], ""),
        "values": [
            [t["name"], t.get("number", t.get("value"))] for t in traits if t["name"] in damage
        ],
        "needs_consent": not attack["target"]["npc"],
        "ranged": True,
    }


def _counter_drafts() -> list[_Entry]:
    """Each entry takes its draft's id, which is what its posted buttons hold."""
    entries = []
    for draft in _run("SELECT * FROM drafts WHERE kind = 'track.undo' ORDER BY id").all():
        kept = json.loads(draft.content)
        name = _run(
            "SELECT max(owner_name) FROM sheets WHERE owner_id = :id", id=draft.user_id
        ).scalar()
        name = (
            name
            or _run("SELECT max(user_name) FROM gms WHERE user_id = :id", id=draft.user_id).scalar()
        )
        entry = _Entry(draft.channel_id, _time(draft.time), draft.user_id, name or "", id=draft.id)
        entry.steps = [(change["counter"], change) for change in kept.get("changes") or [kept]]
        entries.append(entry)
    _run("DELETE FROM drafts WHERE kind = 'track.undo'")
    return entries


def _with_counter_changes(entries: list[_Entry], sheets: dict[int, sa.Row[Any]]) -> list[_Entry]:
    """Each counter is walked back from what it is now, to find what each step started from."""
    rows = {row.id: row for row in _run("SELECT * FROM counters")}
    now = {
        id_: {
            "name": c.name,
            "value": c.value,
            "maximum": c.maximum,
            "hidden": bool(c.hidden),
            "id": id_,
        }
        for id_, c in rows.items()
    }
    newest_first = []
    for entry in reversed(entries):
        for counter_id, made in (step for step in entry.steps if step[0] in rows):
            after, sheet = now[counter_id], sheets[rows[counter_id].sheet_id]
            wound, amount = _fold(after["name"]) in _WOUNDS, made["amount"]
            if wound and after["value"] < amount:  # it was healed or set since, with no record
                reached = after | {"value": amount}
                setting = _counter_change(sheet, reached, after, {"value": after["value"]})
                newest_first.append(_Entry(entry.channel_id, entry.time, changes=[setting]))
                after = reached
            before = after | {"value": after["value"] - amount}
            step = {"add": amount, "floor": wound, "blank": after | {"value": 0} if wound else None}
            if made.get("maximum_before") is not None:
                before["maximum"], step["maximum"] = (
                    made["maximum_before"] or None,
                    after["maximum"] or "",
                )
            new = made.get("created") and before["value"] == 0
            step |= {"blank": before} if new else {}
            change = _counter_change(sheet, None if new else before, after, step)
            entry.changes.append(change | {"roll": made.get("roll")})
            entry.announced &= change["sight"] == "all" or "roll" in made
            now[counter_id] = before
        newest_first.append(entry)
    return newest_first[::-1]


def _counter_change(sheet: sa.Row[Any], before: Json | None, after: Json, step: Json) -> Json:
    unseen = after["hidden"] or sheet.owner_id is None
    told = {
        "what": after["name"],
        "before": before and str(before["value"]),
        "after": str(after["value"]),
    }
    return {
        "kind": "counter",
        "subject": sheet.id,
        "key": str(after["id"]),
        "told": [told],
        "held": {"before": {"counter": before}, "after": {"counter": after}, "step": step},
        "whose": sheet.name,
        "player_id": sheet.owner_id,
        "sight": "nobody" if unseen else "all",
        "guarded": unseen,
        "moved": after["value"] - (before["value"] if before else 0),
    }


def _fights(sheets: dict[int, sa.Row[Any]]) -> list[_Entry]:
    entries, time = [], datetime.now(UTC).replace(tzinfo=None)
    for order in _run("SELECT * FROM turn_orders").all():
        stored = json.loads(order.turns)
        turns = sorted(
            stored, key=lambda t: (-t["value"], t.get("tie") is None, -(t.get("tie") or 0), t["id"])
        )
        now = stored[order.current]["id"] if stored else 0
        progress = _progress(stored, now, order.round)
        _run(
            """UPDATE turn_orders SET turns = :turns, "current" = :at, done = :done
            WHERE channel_id = :id""",
            turns=_json(turns),
            at=next((at for at, turn in enumerate(turns) if turn["id"] == now), 0),
            done=_json(progress["done"]),
            id=order.channel_id,
        )
        latest = _run(
            "SELECT max(time) FROM rolls WHERE channel_id = :id", id=order.channel_id
        ).scalar()
        passes: list[_Entry] = []
        for left in reversed(json.loads(order.trail)):
            before = _progress(stored, left["turn_id"], left["round"])
            entry = _Entry(order.channel_id, _time(latest or time))
            entry.changes = [
                _tick(t, sheets[t["sheet_id"]])
                for t in left.get("ticks", [])
                if t["sheet_id"] in sheets
            ]
            held = {"before": {"progress": before}, "after": {"progress": progress}}
            entry.changes.append(
                {"kind": "turn", "subject": order.channel_id, "held": held, "passing": True}
            )
            passes.insert(0, entry)
            progress = before
        entries += passes
    return entries


def _progress(turns: list[Json], now: int, round_: int) -> Json:
    ids = [turn["id"] for turn in turns]
    return {"now": now, "round": round_, "done": ids[: ids.index(now)] if now in ids else []}


def _tick(tick: Json, sheet: sa.Row[Any]) -> Json:
    return {
        "kind": "condition",
        "subject": sheet.id,
        "key": _fold(tick["before"]["name"]),
        "held": {"before": {"condition": tick["before"]}, "after": {"condition": tick["after"]}},
        "whose": sheet.name,
        "player_id": sheet.owner_id,
        "sight": "all" if sheet.owner_id else "names",
        "passing": True,
    }


def _insert(entries: list[_Entry], table_of: dict[int, int]) -> None:
    """New ids start past every draft's, since a used button must not find some later entry."""
    db, schema = op.get_bind(), sa.MetaData()
    sqlite = db.dialect.name == "sqlite"
    last = (
        "SELECT seq FROM sqlite_sequence WHERE name = 'drafts'"
        if sqlite
        else "SELECT last_value FROM drafts_id_seq"
    )
    ids = count(max([_run(last).scalar() or 0, *(entry.id or 0 for entry in entries)]) + 1)
    rows, changes = [], []
    for entry in entries:
        id_, channel = entry.id or next(ids), entry.channel_id
        who = {"user_id": entry.user_id, "user_name": entry.user_name}
        # Whether its channel was a private thread is not known, and any thread may have been.
        flags = {
            "private_thread": table_of[channel] != channel,
            "announced": entry.announced,
            "redo": False,
        }
        rows.append(
            {
                "id": id_,
                "table_id": table_of[channel],
                "channel_id": channel,
                "time": entry.time,
                **who,
                **flags,
            }
        )
        for change in (_CHANGE | made for made in entry.changes):
            texts = {name: _json(change[name]) for name in ("told", "held")}
            changes.append(
                change
                | texts
                | {"entry_id": id_, "channel_id": channel, "held_until": entry.time + _REACH}
            )
    for name, values in (("entries", rows), ("changes", changes)):
        if values:
            db.execute(sa.insert(sa.Table(name, schema, autoload_with=db)), values)
    if sqlite:
        _run("DELETE FROM sqlite_sequence WHERE name = 'entries'")
        _run("INSERT INTO sqlite_sequence VALUES ('entries', :last)", last=next(ids))
    else:
        _run("SELECT setval('entries_id_seq', :last)", last=next(ids))
