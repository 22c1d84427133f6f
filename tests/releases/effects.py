"""What a press does, in terms that do not depend on how cards are worded."""

import re

from sqlalchemy import text

from cubilete.model.reply import Form
from tests.releases.seats import Seats, replies

_PLAYED = "owner_id IS NOT NULL AND deleted_at IS NULL"
_COUNTS = {
    "rolls": "SELECT count(*) FROM rolls",
    "hidden rolls": "SELECT count(*) FROM rolls WHERE visibility <> 'public'",
    "open contests": "SELECT count(*) FROM contests WHERE state = 'open'",
    "open requests": "SELECT count(*) FROM requests WHERE state = 'open'",
    "players' sheets": f"SELECT count(*) FROM sheets WHERE {_PLAYED}",
    "their edits": f"SELECT sum(version) FROM sheets WHERE {_PLAYED}",
    "counted": "SELECT sum(value) FROM counters",
    "turn": 'SELECT sum("current") FROM turn_orders',
}


def _counts(db):
    return {name: db.scalar(text(query)) or 0 for name, query in _COUNTS.items()}


async def effect_of(button, store):
    before = await store.read(_counts)
    answer = await Seats(store).press(button)
    after = await store.read(_counts)
    if isinstance(answer, Form):
        return {"answer": "form"}
    for reply in replies(answer):
        if not (reply.private and button["who"] == "Marta"):
            assert not re.search(r"\b17[13]\b", f"{reply.text} {reply.card}"), button
    public = not all(reply.private for reply in replies(answer))
    kind = "refusal" if answer.failed else "public" if public else "private"
    return {"answer": kind} | {k: after[k] - before[k] for k in after if after[k] != before[k]}
