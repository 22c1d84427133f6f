"""Moving commits from SQLite's write-ahead log into the database file, beside the writer."""

import asyncio
import logging
import sqlite3
from pathlib import Path

import aiosqlite

log = logging.getLogger(__name__)
_DELAY_SECONDS = 4
_BUSY_SECONDS = 0.1  # emptying the log holds up the writer while it waits for readers


class Checkpoints:
    """So that a copy of the file alone, which is a hosting panel's backup, is seconds old."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._due = asyncio.Event()
        self._running = asyncio.Lock()
        self._must_empty = False
        self._task = asyncio.create_task(self._repeat())

    def soon(self) -> None:
        self._due.set()

    async def empty_the_log(self) -> None:
        """Its old pages hold deleted rows. If a reader is in the way, it is tried again soon."""
        await self._run(empty=True)

    async def close(self) -> None:
        async with self._running:
            self._task.cancel()

    async def _repeat(self) -> None:
        while await self._due.wait():
            await asyncio.sleep(_DELAY_SECONDS)
            self._due.clear()
            await self._run()

    async def _run(self, *, empty: bool = False) -> None:
        async with self._running:
            self._must_empty |= empty
            try:
                done = await self._checkpoint()
            except sqlite3.Error as error:
                log.debug("The checkpoint failed: %s", error)
                done = False
            if done:
                self._must_empty = False
            else:
                self.soon()

    async def _checkpoint(self) -> bool:
        address = f"{self._path.as_uri()}?mode=rw"
        async with aiosqlite.connect(address, uri=True, timeout=_BUSY_SECONDS) as db:
            # PASSIVE blocks nobody, and leaves TRUNCATE little to copy.
            for mode in ("PASSIVE", "TRUNCATE") if self._must_empty else ("PASSIVE",):
                [(busy, pages, moved)] = await db.execute_fetchall(f"PRAGMA wal_checkpoint({mode})")
        return not busy and pages == moved
