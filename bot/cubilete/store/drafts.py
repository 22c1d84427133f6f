"""State for a button that its id cannot hold."""

import json
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, insert, select

from cubilete.model.records import Place
from cubilete.store.columns import to_json
from cubilete.store.schema import drafts
from cubilete.store.tables import take_numbers


class Draft(NamedTuple):
    kind: str
    user_id: int
    content: dict[str, Any]


def add(db: Connection, place: Place, draft: Draft, now: datetime) -> int:
    take_numbers(db, place, "roll", 0)
    values = {**draft._asdict(), "content": to_json(draft.content)}
    query = insert(drafts).values(**values, channel_id=place.channel_id, time=now)
    query = query.returning(drafts.c.id)
    draft_id: int = db.execute(query).scalar_one()
    return draft_id


def get(db: Connection, channel_id: int, draft_id: int) -> Draft | None:
    query = select(drafts).where(drafts.c.id == draft_id, drafts.c.channel_id == channel_id)
    row = db.execute(query).first()
    return Draft(row.kind, row.user_id, json.loads(row.content)) if row else None


def remove(db: Connection, draft_id: int) -> None:
    db.execute(delete(drafts).where(drafts.c.id == draft_id))
