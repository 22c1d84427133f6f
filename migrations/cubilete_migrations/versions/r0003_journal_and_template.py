"""The journal, the template and notes. Questions that wait take today's shape."""

import json
import re
import zlib
from base64 import b64encode
from typing import Any

import sqlalchemy as sa
from alembic import op

from cubilete_migrations import r0003_journal

revision = "0003"
down_revision = "0002"


_HOLD_SECRETS = {
    "rolls": ("attempt", "adjustments", "attack"),
    "contests": ("sides",),
    "requests": ("difficulty", "modifier", "rival"),
}
# Each kind of record under its number in `mentions`: where it is, its key, and what names people.
_NAMING = {
    1: (
        "rolls",
        "number",
        "nullif(player_id, coalesce(user_id, 0)), rival_id, adjustments, attack",
    ),
    2: ("contests", "number", "opener_id, sides, strike"),
    3: ("requests", "number", "opener_id, seats, rival"),
    4: ("turn_orders", "0", "turns"),
    5: ("drafts", "id", "content"),
}
_USER = re.compile(r'"(?:id|by|by_id|user_id|player_id)":(\d{1,19})[,}]|<@!?(\d{1,19})>')
_SHEET = re.compile(r'"(?:sheet_id|sheet|attacker|target)":(\d{1,10})[,}]')


def upgrade() -> None:
    op.add_column("rolls", sa.Column("follows", sa.Integer))
    op.add_column("channels", _column("last_unannounced", sa.Integer, "0"))
    _partial_index("unannounced", "rolls", "follows IS NOT NULL", "channel_id follows number")
    for table, stored in _HOLD_SECRETS.items():
        marks = (f"""{c} LIKE '%"{mark}"_true%'""" for c in stored for mark in ("secret", "npc"))
        condition = " OR ".join(["(visibility <> 'public' AND gm_sees)", *marks])
        _partial_index("for_gms", table, condition, "channel_id")
    _index("gms", "user_id")
    _index("sheets", "owner_id")
    for column in ("channel_id", "user_id", "time"):
        _index("drafts", column)
    _widen_tables_and_sheets()
    _create_journal()
    r0003_journal.fill(_tables_of_channels())
    op.drop_column("turn_orders", "trail")
    _convert_drafts()
    _seat_characters()
    _index_mentions()


def _widen_tables_and_sheets() -> None:
    added = {
        "tables": [
            _column("attribute", sa.Integer, "1"),
            _column("template", sa.Text, "'{}'"),
            _column("conditions", sa.Text, "'[]'"),
        ],
        "sheets": [
            sa.Column("last_defence", sa.Text),
            _column("notes", sa.Text, "''"),
            sa.Column("unclaimed", sa.Boolean, nullable=False, server_default=sa.false()),
            sa.Column("deleted_at", sa.DateTime),
        ],
        "turn_orders": [
            _column("away", sa.Text, "'[]'"),
            _column("done", sa.Text, "'[]'"),
            _column("quiet_until", sa.Integer, "0"),
        ],
    }
    for table, columns in added.items():
        for column in columns:
            op.add_column(table, column)
    op.drop_index("ix_sheets_listing", "sheets")
    listed = "table_id deleted_at owner_id active name owner_name fight unclaimed"
    op.create_index("ix_sheets_listing", "sheets", listed.split())
    _partial_index("deleted", "sheets", "deleted_at IS NOT NULL", "deleted_at")


def _create_journal() -> None:
    op.create_table(
        "entries",
        _column("id", sa.Integer),
        _column("table_id", sa.BigInteger),
        _column("channel_id", sa.BigInteger),
        _column("time", sa.DateTime),
        sa.Column("user_id", sa.BigInteger),
        _column("user_name", sa.Text),
        _column("private_thread", sa.Boolean),
        _column("announced", sa.Boolean),
        sa.Column("undoes", sa.Integer),
        _column("redo", sa.Boolean),
        sa.PrimaryKeyConstraint("id", name="pk_entries"),
        _belongs_to("entries", "channel_id", "channels"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "changes",
        _column("id", sa.Integer),
        _column("entry_id", sa.Integer),
        _column("channel_id", sa.BigInteger),
        _column("kind", sa.String(20)),
        _column("subject", sa.BigInteger),
        *(_column(name, sa.Text) for name in ("key", "told", "whose")),
        sa.Column("player_id", sa.BigInteger),
        _column("sight", sa.String(20)),
        _column("guarded", sa.Boolean),
        _column("passing", sa.Boolean),
        sa.Column("roll", sa.Integer),
        _column("moved", sa.BigInteger),
        sa.Column("undone_by", sa.Integer),
        sa.Column("held_until", sa.DateTime),
        sa.Column("held", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_changes"),
        _belongs_to("changes", "entry_id", "entries"),
        sqlite_autoincrement=True,
    )
    _index("entries", "channel_id")
    _index("entries", "table_id", "time", "id")
    _index("entries", "user_id", "table_id", "time", "id")
    _index("changes", "entry_id")
    _index("changes", "subject", "id")
    _partial_index("roll", "changes", "roll IS NOT NULL", "channel_id roll")
    _partial_index("player", "changes", "player_id IS NOT NULL", "player_id")
    _partial_index("undone", "changes", "undone_by IS NOT NULL", "subject undone_by")
    _partial_index("held", "changes", "held_until IS NOT NULL", "held_until")


def _column(name: str, kind: Any, default: str | None = None) -> sa.Column[Any]:
    given = None if default is None else sa.text(default)
    return sa.Column(name, kind, nullable=False, server_default=given)


def _belongs_to(table: str, column: str, parent: str) -> sa.ForeignKeyConstraint:
    name = f"fk_{table}_{column}"
    return sa.ForeignKeyConstraint([column], [f"{parent}.id"], name=name, ondelete="CASCADE")


def _index(table: str, *columns: str) -> None:
    op.create_index("_".join(["ix", table, *columns]), table, list(columns))


def _partial_index(name: str, table: str, condition: str, columns: str) -> None:
    where = sa.text(condition)
    op.create_index(
        f"ix_{table}_{name}", table, columns.split(), sqlite_where=where, postgresql_where=where
    )


def _tables_of_channels() -> dict[int, int]:
    joined = {row.id: row.joined_to for row in _run("SELECT id, joined_to FROM tables")}
    own = {
        row.id: row.id if row.id in joined else row.parent_id or row.id
        for row in _run("SELECT id, parent_id FROM channels")
    }
    return {channel: joined.get(table) or table for channel, table in own.items()}


def _seat_characters() -> None:
    """A request that can still be answered stays with the characters that are played now."""
    table_of = _tables_of_channels()
    playing = "SELECT id FROM sheets WHERE table_id = :table AND owner_id = :user AND active"
    for request in _run(
        "SELECT channel_id, number, seats FROM requests WHERE state = 'open'"
    ).all():
        seats, table = json.loads(request.seats), table_of[request.channel_id]
        for seat in seats:
            seat["sheet_id"] = _run(playing, table=table, user=seat["user_id"]).scalar()
        change = "UPDATE requests SET seats = :seats WHERE channel_id = :channel AND number = :n"
        _run(change, seats=_json(seats), channel=request.channel_id, n=request.number)


def _index_mentions() -> None:
    key = ("who", "is_sheet", "record", "channel_id", "number")
    kinds = (sa.BigInteger, sa.Boolean, sa.Integer, sa.BigInteger, sa.Integer)
    mentions = op.create_table(
        "mentions",
        *map(_column, key, kinds),
        sa.Column("draft_id", sa.Integer),
        sa.PrimaryKeyConstraint(*key, name="pk_mentions"),
        _belongs_to("mentions", "channel_id", "channels"),
        _belongs_to("mentions", "draft_id", "drafts"),
        sqlite_with_rowid=False,
    )
    for record, (table, number, naming) in _NAMING.items():
        query = f"SELECT channel_id, {number}, {naming} FROM {table} WHERE channel_id = :channel"
        for channel in _run(f"SELECT DISTINCT channel_id FROM {table}").scalars().all():
            rows = [
                dict(zip(key, (*named, record, channel, row[1]), strict=True))
                | {"draft_id": row[1] if table == "drafts" else None}
                for row in map(list, _run(query, channel=channel))
                for named in _named_in(row[2:])
            ]
            if rows:
                op.bulk_insert(mentions, rows)
    _index("mentions", "channel_id")
    _partial_index("draft_id", "mentions", "draft_id IS NOT NULL", "draft_id")


def _named_in(values: list[Any]) -> set[tuple[int, bool]]:
    text = " ".join(value for value in values if isinstance(value, str))
    users = [value for value in values if isinstance(value, int)]
    users += [int(one or other) for one, other in _USER.findall(text)]
    sheets = {(int(found), True) for found in _SHEET.findall(text)}
    return sheets | {(user, False) for user in users if user < 2**63}


def _run(statement: str, **values: object) -> sa.CursorResult[Any]:
    return op.get_bind().execute(sa.text(statement), values)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _convert_drafts() -> None:
    query = "SELECT id, kind FROM drafts WHERE kind IN ('system', 'sheet.import')"
    for draft in _run(query).all():
        draft_id, kind = draft.id, draft.kind
        kept = json.loads(
            _run("SELECT content FROM drafts WHERE id = :id", id=draft_id).scalar_one()
        )
        if kind == "system":
            kept |= {"asking": "system", "choices": [["sombra", "Sombra"], ["dsharp", "D#"]]}

        elif sheets := kept.pop("sheets"):
            kept["packed"] = b64encode(zlib.compress(_json(sheets).encode())).decode()
        _run("UPDATE drafts SET content = :text WHERE id = :id", text=_json(kept), id=draft_id)
