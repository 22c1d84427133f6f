"""SQLite: reads on a small aiosqlite pool, writes on one thread that commits them in groups."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, AsyncAdaptedQueuePool, Connection, event
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import create_async_engine

from cubilete.model.errors import StoreUnavailableError
from cubilete.store.sqlite_file import BUSY_SECONDS, cause_of, connect_to, driver_of, migrate

T = TypeVar("T")
_Work = Callable[[Connection], Any]
_LARGEST_GROUP = 64
_QUIET_TURNS = 8  # of the event loop; an interaction takes several to reach the queue


class SqliteStore:
    def __init__(self, path: Path) -> None:
        self.location = str(path)
        self._path = path
        self._readers = create_async_engine(
            URL.create("sqlite+aiosqlite", database=str(path)),
            connect_args={"timeout": BUSY_SECONDS},
            isolation_level="AUTOCOMMIT",
            poolclass=AsyncAdaptedQueuePool,
            pool_size=3,
            max_overflow=0,
            pool_reset_on_return=None,
            hide_parameters=True,
        )
        event.listen(self._readers.sync_engine, "connect", _set_up_reader)
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="writer")
        self._writer: Connection | None = None
        self._queue: list[tuple[_Work, asyncio.Future[Any]]] = []
        self._draining: asyncio.Task[None] | None = None

    async def read(self, work: Callable[[Connection], T]) -> T:
        with _reporting_outages():
            async with self._readers.connect() as db:
                return await db.run_sync(work)

    async def write(self, work: Callable[[Connection], T], *, within: int | None = None) -> T:
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._queue.append((work, done))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await done

    async def close(self) -> None:
        if self._draining:
            await self._draining
        await self._readers.dispose()
        await asyncio.get_running_loop().run_in_executor(self._thread, self._disconnect)
        self._thread.shutdown()

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self._queue:
            await self._let_the_group_fill()
            group, self._queue = self._queue[:_LARGEST_GROUP], self._queue[_LARGEST_GROUP:]
            try:
                results = await loop.run_in_executor(
                    self._thread, self._commit, [w for w, _ in group]
                )
            except Exception as error:
                results = [error] * len(group)
            for (_, done), result in zip(group, results, strict=True):
                if not done.cancelled():
                    (done.set_exception if isinstance(result, Exception) else done.set_result)(
                        result
                    )

    async def _let_the_group_fill(self) -> None:
        """Wait while work keeps arriving, which on a quiet bot is no time at all.

        The writer and the event loop share one interpreter lock, and both are much slower when
        they fight over it than when they take turns.
        """
        quiet = 0
        while quiet < _QUIET_TURNS and len(self._queue) < _LARGEST_GROUP:
            waiting = len(self._queue)
            await asyncio.sleep(0)
            quiet = quiet + 1 if len(self._queue) == waiting else 0

    def _commit(self, group: list[_Work]) -> list[Any]:
        """One transaction, and so one flush to disk, for the group; one savepoint for each job."""
        try:
            with _reporting_outages():
                db = self._writer = self._writer or _connect_writer(self._path)
                driver = driver_of(db)
                driver.execute("BEGIN IMMEDIATE")
                results = [_run_alone(work, db, driver) for work in group]
                driver.execute("COMMIT")
        except Exception:
            self._disconnect()  # which rolls back; the next group starts afresh
            raise
        return results

    def _disconnect(self) -> None:
        if self._writer is not None:
            driver_of(self._writer).close()
            self._writer.invalidate()
            self._writer = None


def _run_alone(work: _Work, db: Connection, driver: sqlite3.Connection) -> Any:
    """The job's result, or its exception once its changes are undone."""
    driver.execute("SAVEPOINT job")
    try:
        result = work(db)
    except Exception as error:
        if _is_outage(error):  # SQLite may have dropped the whole transaction
            raise
        driver.execute("ROLLBACK TO job")
        result = error
    driver.execute("RELEASE job")
    return result


def _is_outage(error: Exception) -> bool:
    """Locked, full, unreadable or damaged, as opposed to a fault in one of our statements."""
    code = getattr(cause_of(error), "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
    return code not in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)


@contextmanager
def _reporting_outages() -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        if _is_outage(error):
            raise StoreUnavailableError(str(cause_of(error))) from None
        raise


def _set_up_reader(connection: Any, _: object) -> None:
    with closing(connection.cursor()) as cursor:
        cursor.execute("PRAGMA query_only = ON")
        cursor.execute("PRAGMA cache_size = -256")  # KiB; every write empties it anyway


def _connect_writer(path: Path) -> Connection:
    # Checkpoints are rarer than by default, since rolls keep rewriting the same pages.
    tuning = "wal_autocheckpoint = 8000", "cache_size = -4000"
    return connect_to(
        path, "synchronous = FULL", "foreign_keys = ON", "secure_delete = FAST", *tuning
    )


async def connect(path: Path) -> SqliteStore:
    await asyncio.to_thread(migrate, path)
    return SqliteStore(path)
