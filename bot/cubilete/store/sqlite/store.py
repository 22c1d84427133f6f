"""SQLite: reads on a few threads, and writes on one that commits them in groups."""

import asyncio
import logging
import math
import sqlite3
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from cubilete.model.errors import StoreUnavailableError
from cubilete.store import locks
from cubilete.store.errors import cause_of
from cubilete.store.locks import Turns, holding
from cubilete.store.sqlite.checkpoints import Checkpoints
from cubilete.store.sqlite.file import connect_to, driver_of, engine_for, migrate

log = logging.getLogger(__name__)
T = TypeVar("T")
_Work = Callable[[Connection], Any]
_READERS = 4
_REBUILT_AT_ONCE = 8 << 20  # bytes
_LARGEST_GROUP = 64
_SLOW_SECONDS = 0.05
_QUIET_TURNS = 8  # of the event loop; an interaction takes several to reach the queue


class _Queued(NamedTuple):
    work: _Work
    until: float
    done: asyncio.Future[Any]


class SqliteStore:
    def __init__(self, path: Path) -> None:
        self.location = str(path)
        self._path = path
        # A reader's cache is small (KiB), since every write empties it anyway.
        self._readers = engine_for(path, "query_only = ON", "cache_size = -256", kept=_READERS)
        self._reader_threads = ThreadPoolExecutor(_READERS, thread_name_prefix="reader")
        self._writer: Connection | None = None
        self._writer_thread = ThreadPoolExecutor(1, thread_name_prefix="writer")
        self._reading, self._writing = Turns(), Turns()
        self._queue: list[_Queued] = []
        self._draining: asyncio.Task[None] | None = None
        self._checkpoints = Checkpoints(path)
        self._has_fragments = False

    async def read(self, work: Callable[[Connection], T], *, by: int | None = None) -> T:
        async with holding(self._reading[by], locks.deadline()):
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(self._reader_threads, self._read, work)

    async def write(
        self, work: Callable[[Connection], T], *, within: int | None = None, by: int | None = None
    ) -> T:
        until = locks.deadline()
        async with holding(self._writing[by], until):
            done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
            self._queue.append(_Queued(work, until, done))
            if self._draining is None or self._draining.done():
                self._draining = asyncio.create_task(self._drain())
            return await done

    async def scrub(self) -> None:
        self._has_fragments = True
        loop = asyncio.get_running_loop()
        await loop.run_in_executor(self._writer_thread, self._rebuild, _REBUILT_AT_ONCE)
        await self._checkpoints.empty_the_log()

    async def close(self) -> None:
        if self._draining:
            await self._draining
        await self._checkpoints.close()
        await asyncio.to_thread(self._shut_down)

    def _shut_down(self) -> None:
        self._reader_threads.shutdown()
        self._writer_thread.shutdown()
        self._readers.dispose()
        self._rebuild(math.inf)
        self._disconnect()

    def _rebuild(self, largest: float) -> None:
        """SQLite blanks a deleted row, but not the copies that moving it between pages left.

        Only VACUUM clears those, and it stops all writes. So a large file waits until we stop.
        """
        if not self._has_fragments:
            return
        try:
            driver = driver_of(self._connected())
            [(pages, size)] = driver.execute("SELECT * FROM pragma_page_count, pragma_page_size")
            if pages * size <= largest:
                driver.execute("VACUUM")
                self._has_fragments = False
        except (DBAPIError, sqlite3.Error) as error:
            log.warning("Could not clear deleted rows out of the file: %s", cause_of(error))

    def _connected(self) -> Connection:
        self._writer = self._writer or _connect_writer(self._path)
        return self._writer

    def _read(self, work: Callable[[Connection], T]) -> T:
        with _reporting_outages(), self._readers.connect() as db:
            driver_of(db).execute("BEGIN")  # the pool rolls it back
            return work(db)

    async def _drain(self) -> None:
        loop, took = asyncio.get_running_loop(), 0.0
        while self._queue:
            if took < _SLOW_SECONDS:  # or those who waited go before its user can send another
                await self._let_the_group_fill()
            group, started = self._queue[:_LARGEST_GROUP], time.monotonic()
            results: list[Any] | None
            try:
                results = await loop.run_in_executor(self._writer_thread, self._commit, group)
            except Exception as error:
                results = [error] * len(group)
            took = time.monotonic() - started
            if results is None:
                self._drop_the_overdue()
                continue
            del self._queue[: len(group)]
            for queued, result in zip(group, results, strict=True):
                _finish(queued.done, result)
            self._checkpoints.soon()

    def _drop_the_overdue(self) -> None:
        now = time.monotonic()
        for queued in self._queue:
            if queued.until <= now:
                _finish(queued.done, locks.gave_up())
        self._queue = [queued for queued in self._queue if not queued.done.done()]

    async def _let_the_group_fill(self) -> None:
        """Wait while work keeps arriving, which on a quiet bot is no time at all.

        The writer and the event loop share one interpreter lock, and both are much slower when
        they fight over it than when they take turns.
        """
        quiet = 0
        while quiet < _QUIET_TURNS and len(self._queue) < _LARGEST_GROUP:
            before = len(self._queue)
            await asyncio.sleep(0)
            quiet = quiet + 1 if len(self._queue) == before else 0

    def _commit(self, group: list[_Queued]) -> list[Any] | None:
        """One transaction, and so one flush to disk, for the group; one savepoint for each job.

        None if another program holds the lock, in which case nothing has run.
        """
        try:
            with _reporting_outages():
                db = self._connected()
                driver = driver_of(db)
                if not _begin(driver):
                    return None
                results = [_run_alone(queued.work, db, driver) for queued in group]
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


def _finish(done: asyncio.Future[Any], result: Any) -> None:
    if not done.cancelled():
        (done.set_exception if isinstance(result, Exception) else done.set_result)(result)


def _begin(driver: sqlite3.Connection) -> bool:
    try:
        driver.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if _code_of(error) != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True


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


def _code_of(error: Exception) -> int:
    return getattr(cause_of(error), "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF


def _is_outage(error: Exception) -> bool:
    """Locked, full, unreadable or damaged, as opposed to a fault in one of our statements."""
    return _code_of(error) not in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)


@contextmanager
def _reporting_outages() -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        if _is_outage(error):
            raise StoreUnavailableError(str(cause_of(error))) from None
        raise


def _connect_writer(path: Path) -> Connection:
    return connect_to(
        path,
        *("synchronous = FULL", "foreign_keys = ON", "secure_delete = ON", "cache_size = -4000"),
        "busy_timeout = 100",  # ms; the queue does the waiting, since each job has its own deadline
        "wal_autocheckpoint = 8000",  # rarer than by default, as rolls rewrite the same pages
    )


async def connect(path: Path) -> SqliteStore:
    await asyncio.to_thread(migrate, path)
    return SqliteStore(path)
