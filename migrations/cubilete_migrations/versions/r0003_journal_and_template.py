"""The journal, the template and notes. Questions that wait take today's shape."""

import json
import zlib
from base64 import b64encode
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _convert_drafts()


def _run(statement: str, **values: object) -> sa.CursorResult[Any]:
    return op.get_bind().execute(sa.text(statement), values)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _convert_drafts() -> None:
    query = "SELECT id, kind FROM drafts WHERE kind IN ('system', 'sheet.import', 'track.undo')"
    for draft in _run(query).all():
        draft_id, kind = draft.id, draft.kind
        kept = json.loads(
            _run("SELECT content FROM drafts WHERE id = :id", id=draft_id).scalar_one()
        )
        if kind == "system":
            kept |= {"asking": "system", "choices": [["sombra", "Sombra"], ["dsharp", "D#"]]}
        elif kind == "track.undo":
            kept = {"changes": kept.get("changes") or [kept]}
        elif sheets := kept.pop("sheets"):
            kept["packed"] = b64encode(zlib.compress(_json(sheets).encode())).decode()
        _run("UPDATE drafts SET content = :text WHERE id = :id", text=_json(kept), id=draft_id)
