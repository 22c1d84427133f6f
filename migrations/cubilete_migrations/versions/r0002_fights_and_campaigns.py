"""Fights, joined channels and group actions. Records learn their character's id."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_NULLABLE: dict[str, dict[str, Any]] = {
    "tables": {"joined_to": sa.BigInteger},
    "sheets": {
        "fight": sa.BigInteger,
        "copy_of": sa.Integer,
        "last_weapon": sa.Text,
        "last_target": sa.Integer,
    },
    "rolls": {
        "sheet_id": sa.Integer,
        "player_id": sa.BigInteger,
        "attack": sa.Text,
        "waiting": sa.Boolean,
    },
    "contests": {"strike": sa.Text},
    "guilds": {"kept_until": sa.DateTime},
    "requests": {
        "successes": sa.Integer,
        "attempts": sa.Integer,
        "rival": sa.Text,
        "rival_roll": sa.Integer,
    },
}
_LISTS = {
    "tables": ["damage_types"],
    "sheets": ["weapons", "saved_rolls", "conditions"],
    "turn_orders": ["trail"],
}
_TABLE_OF_CHANNEL = """
    SELECT channels.id, channels.guild_id,
        coalesce(tables.id, channels.parent_id, channels.id) AS table_id
    FROM channels LEFT JOIN tables ON tables.id = channels.id
"""
_Sheets = dict[int, sa.Row[Any]]


def upgrade() -> None:
    op.drop_index("ix_rolls_luck", "rolls")
    op.drop_index("ix_sheets_listing", "sheets")
    for table, columns in _NULLABLE.items():
        for name, kind in columns.items():
            op.add_column(table, sa.Column(name, kind))
    for table, names in _LISTS.items():
        for name in names:
            op.add_column(
                table, sa.Column(name, sa.Text, nullable=False, server_default=sa.text("'[]'"))
            )
    op.create_index("ix_tables_joined_to", "tables", ["joined_to"])
    op.create_index("ix_requests_channel_id_rival_roll", "requests", ["channel_id", "rival_roll"])
    op.create_index(
        "ix_sheets_listing",
        "sheets",
        ["table_id", "owner_id", "active", "name", "owner_name", "fight"],
    )
    for channel in _run(_TABLE_OF_CHANNEL).all():
        listed = _run(
            "SELECT id, name, owner_id FROM sheets WHERE table_id = :id", id=channel.table_id
        )
        sheets = {sheet.id: sheet for sheet in listed}
        _identify_rolls(channel.id, sheets)
        _identify_sides(channel.id, sheets)
        _identify_turns(channel, sheets)
    _partial_index("ix_rolls_waiting", "waiting IS NOT NULL", "channel_id waiting")
    _partial_index(
        "ix_rolls_luck",
        "system <> 'dice'",
        "player_id channel_id system faces outcome masked chance "
        "user_id visibility gm_sees rival_id",
    )


def _run(statement: str, **values: object) -> sa.CursorResult[Any]:
    return op.get_bind().execute(sa.text(statement), values)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _partial_index(name: str, condition: str, columns: str) -> None:
    where = sa.text(condition)
    op.create_index(name, "rolls", columns.split(), sqlite_where=where, postgresql_where=where)


def _guess(sheets: _Sheets, name: str | None, user_id: int | None, by_gm: bool) -> int | None:
    """The one sheet of that name that this user could have rolled as, if there is just one."""
    named = [sheet for sheet in sheets.values() if sheet.name == name]
    if by_gm:
        fitting = [sheet for sheet in named if sheet.owner_id]
    else:
        own = [sheet for sheet in named if user_id and sheet.owner_id == user_id]
        fitting = own or [sheet for sheet in named if sheet.owner_id is None]
    return fitting[0].id if len(fitting) == 1 else None


def _player(sheet: sa.Row[Any] | None, user_id: int | None, by_gm: bool) -> int | None:
    return (sheet.owner_id if sheet else None) if by_gm else user_id


def _identify_rolls(channel: int, sheets: _Sheets) -> None:
    """The first roll of a command names its sheet. The others have only the character's name."""
    query = """SELECT number, "character", user_id, by_gm, recipe, request FROM rolls
        WHERE channel_id = :channel ORDER BY number"""
    known: dict[tuple[object, ...], int | None] = {}
    updates = []
    for roll in _run(query, channel=channel):
        who = (roll.character, roll.user_id, bool(roll.by_gm))
        if roll.recipe:
            known[who] = json.loads(roll.recipe).get("sheet_id")
        elif who not in known:
            known[who] = _guess(sheets, *who)
        for_another = roll.by_gm and not roll.request  # an answer is stored as its player's
        player = _player(sheets.get(known[who] or 0), roll.user_id, for_another)
        updates.append(
            {"channel": channel, "n": roll.number, "sheet": known[who], "player": player}
        )
    if updates:
        change = """UPDATE rolls SET sheet_id = :sheet, player_id = :player
            WHERE channel_id = :channel AND number = :n"""
        op.get_bind().execute(sa.text(change), updates)


def _identify_sides(channel: int, sheets: _Sheets) -> None:
    query = "SELECT number, sides FROM contests WHERE channel_id = :channel"
    for contest in _run(query, channel=channel).all():
        sides = json.loads(contest.sides)
        for side in sides:
            user_id, by_gm = side["user_id"], side.get("by_gm", False)
            side["sheet_id"] = _guess(sheets, side.get("character"), user_id, by_gm)
            side["player_id"] = _player(sheets.get(side["sheet_id"]), user_id, by_gm)
        change = "UPDATE contests SET sides = :sides WHERE channel_id = :channel AND number = :n"
        _run(change, sides=_json(sides), channel=channel, n=contest.number)


def _identify_turns(channel: sa.Row[Any], sheets: _Sheets) -> None:
    """Extras, and a sheet's second place in the order, become combatants of their own."""
    stored = _run("SELECT turns FROM turn_orders WHERE channel_id = :id", id=channel.id).scalar()
    if stored is None:
        return
    turns, seated = json.loads(stored), set()
    for number, turn in enumerate(turns, start=1):
        turn["id"], sheet_id = number, turn.get("sheet_id")
        repeated_npc = sheet_id in seated and sheet_id in sheets and not sheets[sheet_id].owner_id
        if repeated_npc or not (sheet_id or turn.get("user_id")):
            turn["sheet_id"] = _combatant(channel, turn["name"], sheet_id)
        elif sheet_id:
            turn.pop("user_id", None)
        seated.add(sheet_id)
    change = "UPDATE turn_orders SET turns = :turns WHERE channel_id = :id"
    _run(change, turns=_json(turns), id=channel.id)


def _combatant(channel: sa.Row[Any], name: str, original: int | None) -> int:
    _run(
        """INSERT INTO tables (id, guild_id, tiebreak) VALUES (:id, :guild, 'closest')
        ON CONFLICT DO NOTHING""",
        id=channel.table_id,
        guild=channel.guild_id,
    )
    traits = _run("SELECT traits FROM sheets WHERE id = :id", id=original or 0).scalar() or "[]"
    made = _run(
        """INSERT INTO sheets (table_id, name, owner_name, active, version, traits, fight, copy_of)
        VALUES (:table, :name, '', false, 1, :traits, :fight, :original) RETURNING id""",
        table=channel.table_id,
        name=name,
        traits=traits,
        fight=channel.id,
        original=original,
    )
    return int(made.scalar_one())
