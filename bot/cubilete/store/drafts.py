"""State for a button that its id cannot hold."""

import json
from datetime import datetime
from typing import NamedTuple, TypeVar

from sqlalchemy import Connection, delete, insert, select

from cubilete.model.routes import Draft
from cubilete.model.tables import Place
from cubilete.store.columns import converter, to_json
from cubilete.store.schema import drafts
from cubilete.store.tables import take_numbers

D = TypeVar("D", bound=Draft)


class Kept(NamedTuple):
    kind: str
    user_id: int
    content: str

    def read(self, shape: type[D]) -> D:
        return converter.structure(json.loads(self.content), shape)


def add(db: Connection, place: Place, user_id: int, draft: Draft, now: datetime) -> int:
    take_numbers(db, place, "roll", 0)
    values = Kept(draft.kind, user_id, to_json(converter.unstructure(draft)))._asdict()
    query = insert(drafts).values(**values, channel_id=place.channel_id, time=now)
    draft_id: int = db.execute(query.returning(drafts.c.id)).scalar_one()
    return draft_id


def get(db: Connection, channel_id: int, draft_id: int) -> Kept | None:
    query = select(drafts).where(drafts.c.id == draft_id, drafts.c.channel_id == channel_id)
    row = db.execute(query).first()
    return Kept(row.kind, row.user_id, row.content) if row else None


def remove(db: Connection, draft_id: int) -> None:
    db.execute(delete(drafts).where(drafts.c.id == draft_id))
