"""Writes to one table never overlap, and waiting for one holds up no other."""

import asyncio

from sqlalchemy import text

from cubilete.model.tables import Place, Table
from cubilete.store import tables
from cubilete.store.opening import open_store


async def test_joined_channels_take_turns_at_their_table(database_url):
    def count(db):
        last = db.scalar(text("SELECT last_roll FROM channels"))
        db.execute(text("UPDATE channels SET last_roll = :next"), {"next": last + 1})
        return last

    async with open_store(database_url) as store:
        await store.write(lambda db: tables.take_numbers(db, Place(1), "roll", 0))
        for channel in (2, 3):
            await store.write(lambda db, at=channel: tables.save(db, Table(at, None, joined_to=1)))
        seen = await asyncio.gather(*(store.write(count, within=1 + n % 3) for n in range(60)))
    assert sorted(seen) == list(range(60))
