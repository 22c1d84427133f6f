"""The bot's own bookkeeping: handled interactions, servers that it has left, synced commands."""

from collections.abc import Callable, Collection
from datetime import datetime, timedelta

from sqlalchemy import Connection, bindparam, delete, insert, select, text, update

from cubilete.model import limits
from cubilete.model.errors import AlreadyHandledError
from cubilete.store.columns import Utc
from cubilete.store.prepared import Prepared
from cubilete.store.schema import channels, drafts, guilds, handled, synced, tables

_HANDLED_KEPT = timedelta(hours=1)  # an interaction's token lasts 15 minutes
_DRAFTS_KEPT = timedelta(days=30)
_CLAIM = Prepared(
    text(
        "INSERT INTO handled (id, time) VALUES (:id, :time) ON CONFLICT DO NOTHING RETURNING id"
    ).bindparams(bindparam("time", type_=Utc()))
)


def claim(db: Connection, interaction_id: int, now: datetime) -> None:
    if not _CLAIM(db, {"id": interaction_id, "time": now}):
        raise AlreadyHandledError


def ping(db: Connection) -> None:
    db.execute(select(handled.c.id).limit(1))


def joined(db: Connection, guild_id: int) -> None:
    _set_left(db, guild_id, None)


def left(db: Connection, guild_id: int, now: datetime) -> None:
    _set_left(db, guild_id, now)


def _set_left(db: Connection, guild_id: int, when: datetime | None) -> None:
    if not db.execute(update(guilds).where(guilds.c.id == guild_id).values(left_at=when)).rowcount:
        db.execute(insert(guilds), {"id": guild_id, "left_at": when})


def sweep(
    db: Connection, present: Collection[int], ours: Callable[[int], bool], now: datetime
) -> list[int]:
    """Note the servers left or rejoined unseen, and delete what is due. Returns servers deleted.

    `ours` says whether a server is on this process's shards, so that `present` speaks for it.
    """
    known = {row.id: row.left_at for row in db.execute(select(guilds)) if ours(row.id)}
    deleted = []
    for guild_id in present:
        if guild_id not in known or known[guild_id]:
            joined(db, guild_id)
    for guild_id in known.keys() - present:
        if known[guild_id] is None:
            left(db, guild_id, now)
        elif now - known[guild_id] >= limits.KEPT_AFTER_REMOVAL:
            db.execute(delete(channels).where(channels.c.guild_id == guild_id))
            db.execute(delete(tables).where(tables.c.guild_id == guild_id))
            db.execute(delete(guilds).where(guilds.c.id == guild_id))
            deleted.append(guild_id)
    db.execute(delete(handled).where(handled.c.time < now - _HANDLED_KEPT))
    db.execute(delete(drafts).where(drafts.c.time < now - _DRAFTS_KEPT))
    return deleted


def synced_digests(db: Connection, application_id: int) -> dict[int, str]:
    rows = db.execute(select(synced).where(synced.c.application_id == application_id))
    return {row.guild_id: row.digest for row in rows}


def note_synced(db: Connection, application_id: int, digests: dict[int, str]) -> None:
    db.execute(delete(synced).where(synced.c.application_id == application_id))
    for guild_id, digest in digests.items():
        values = {"application_id": application_id, "guild_id": guild_id, "digest": digest}
        db.execute(insert(synced), values)
