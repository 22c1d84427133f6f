"""PostgreSQL, on threads. Advisory locks give each table the one writer that SQLite has.

Nothing outlives a transaction, neither a lock, a setting nor a prepared statement, so a pooler
such as PgBouncer may give each one a different connection.
"""

import asyncio
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine

from cubilete.model.errors import SetupError, StoreUnavailableError
from cubilete.store import migrating, waiting
from cubilete.store.errors import cause_of
from cubilete.store.waiting import Turns, holding

T = TypeVar("T")
_READERS, _WRITERS = 4, 6
_RETRY_SECONDS = 0.05
_BRIEFLY = "SET LOCAL lock_timeout = '50ms'"
_BEGIN_READ = f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {_BRIEFLY}"
_BEGIN_WRITE = "BEGIN ISOLATION LEVEL READ COMMITTED"
_LOCK_ALL = "SELECT pg_advisory_xact_lock(0)"
# Joining and leaving lock everything, so the second statement sees them settled.
_LOCK_TABLE = (
    "SELECT pg_advisory_xact_lock_shared(0); "
    "SELECT pg_advisory_xact_lock(coalesce(max(joined_to), {0:d})) FROM tables WHERE id = {0:d}"
)
_LOCKED, _NOT_ALLOWED = "55P03", "42501"
# SQLSTATE classes: connection, log-in, no such database, resources, shutdown, system.
_OUTAGES = ("08", "28", "3D", "53", "55", "57", "58", "25006")


class _LockedError(Exception):
    """The transaction met a lock, and was rolled back."""


class _Lane:
    """Threads that run one transaction each. A wait for a lock is spent outside them."""

    def __init__(self, url: URL, name: str, threads: int) -> None:
        self._engine = _engine_for(url, threads)
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._retrying = asyncio.Semaphore(2)

    async def run(self, begin: str, work: Callable[[Connection], T], until: float) -> T:
        def attempt() -> asyncio.Future[T]:
            loop = asyncio.get_running_loop()
            return loop.run_in_executor(self._threads, self._in_time, begin, work, until)

        try:
            return await attempt()
        except _LockedError:
            pass
        while True:
            try:
                async with holding(self._retrying, until):
                    return await attempt()
            except _LockedError:
                await asyncio.sleep(_RETRY_SECONDS)

    def _in_time(self, begin: str, work: Callable[[Connection], T], until: float) -> T:
        if time.monotonic() >= until:
            raise waiting.gave_up()
        return _transact(self._engine, begin, work)

    def close(self) -> None:
        self._threads.shutdown()
        self._engine.dispose()


class PostgresStore:
    def __init__(self, url: URL) -> None:
        self.location = _location(url)
        self._readers, self._writers = (
            _Lane(url, "reader", _READERS),
            _Lane(url, "writer", _WRITERS),
        )
        self._reading, self._writing, self._tables = Turns(), Turns(), Turns()

    async def read(self, work: Callable[[Connection], T], *, by: int | None = None) -> T:
        until = waiting.deadline()
        async with holding(self._reading[by], until):
            return await self._readers.run(_BEGIN_READ, work, until)

    async def write(
        self, work: Callable[[Connection], T], *, within: int | None = None, by: int | None = None
    ) -> T:
        until = waiting.deadline()
        lock = _LOCK_ALL if within is None else _LOCK_TABLE.format(within)
        async with holding(self._writing[by], until), holding(self._tables[within or 0], until):
            return await self._writers.run(f"{_BEGIN_WRITE}; {_BRIEFLY}; {lock}", work, until)

    async def scrub(self) -> None:
        """The server's vacuum decides when."""

    async def close(self) -> None:
        for lane in (self._readers, self._writers):
            await asyncio.to_thread(lane.close)


def _location(url: URL) -> str:
    bare = URL.create("postgresql", url.username, None, url.host, url.port, url.database)
    return bare.render_as_string()


def _engine_for(url: URL, connections: int) -> Engine:
    """It begins no transaction by itself, so that BEGIN and the locks make one trip."""
    return create_engine(
        url,
        isolation_level="AUTOCOMMIT",
        paramstyle="format",  # by position, as `Prepared` passes them
        executemany_mode="values_plus_batch",  # or a migration makes a trip for each row
        pool_size=connections,
        pool_use_lifo=True,
        use_native_hstore=False,
        hide_parameters=True,
    )


def _transact(engine: Engine, begin: str, work: Callable[[Connection], T]) -> T:
    with _reporting_outages(engine), _begun(engine, begin) as db:
        try:
            result = work(db)
        except BaseException:
            _roll_back(db)
            raise
        _execute(db, "COMMIT")
        return result


def _begun(engine: Engine, begin: str, *, again: bool = True) -> Connection:
    db = engine.connect()
    try:
        _execute(db, begin)
    except engine.dialect.loaded_dbapi.Error:
        _roll_back(db)
        lost = db.invalidated
        db.close()
        if not (lost and again):
            raise
        engine.dispose()  # the server closed it while it was idle, and so the others too
        return _begun(engine, begin, again=False)
    return db


def _execute(db: Connection, statements: str) -> None:
    db.connection.cursor().execute(statements)


def _roll_back(db: Connection) -> None:
    if not db.invalidated:
        try:
            _execute(db, "ROLLBACK")
        except db.dialect.loaded_dbapi.Error:
            db.invalidate()


def _state_of(error: Exception) -> str | None:
    return getattr(cause_of(error), "pgcode", None)


def _first_line(error: Exception) -> str:
    """Later lines of PostgreSQL's messages may quote a row."""
    return str(cause_of(error)).partition("\n")[0]


@contextmanager
def _reporting_outages(engine: Engine) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        state, driver = _state_of(error), engine.dialect.loaded_dbapi
        if state == _LOCKED:
            raise _LockedError from None
        # A connection that fails or breaks has no SQLSTATE.
        cause = cause_of(error)
        lost = isinstance(cause, driver.OperationalError | driver.InterfaceError)
        if state.startswith(_OUTAGES) if state else lost or type(cause) is driver.DatabaseError:
            raise StoreUnavailableError(_first_line(error)) from None
        raise


def _on_its_own(url: URL, begin: str, work: Callable[[Connection], T]) -> T:
    engine = _engine_for(url, 1)
    try:
        return _transact(engine, begin, work)
    except Exception as error:
        driver = engine.dialect.loaded_dbapi
        if not isinstance(cause_of(error), StoreUnavailableError | driver.Error):
            raise
        advice = (
            _how_to_grant(url)
            if _state_of(error) == _NOT_ALLOWED
            else "Check DATABASE_URL, and that the server is running."
        )
        raise SetupError(
            f"Cannot use the database {_location(url)}: {_first_line(error)}. {advice}"
        ) from None
    finally:
        engine.dispose()


def _how_to_grant(url: URL) -> str:
    return (
        "Since PostgreSQL 15, only a database's owner may create tables in it. As an "
        f'administrator, run ALTER DATABASE "{url.database}" OWNER TO "{url.username}", or '
        f'GRANT USAGE, CREATE ON SCHEMA public TO "{url.username}" while connected to it.'
    )


async def alone(url: URL, work: Callable[[Connection], T]) -> T:
    """An operator's transaction, which waits for all others. Raises `SetupError` if it fails."""
    return await asyncio.to_thread(_on_its_own, url, f"{_BEGIN_WRITE}; {_LOCK_ALL}", work)


def _standing(db: Connection, url: URL) -> tuple[str | None, bool]:
    revision, current = migrating.standing(db, f"The database {_location(url)}")
    may_create = "SELECT has_schema_privilege(current_schema(), 'CREATE')"
    if not current and not db.exec_driver_sql(may_create).scalar():
        raise SetupError(
            f"Cannot set up the database {_location(url)}: permission denied for schema public. "
            + _how_to_grant(url)
        )
    return revision, current


async def inspect(url: URL) -> str:
    standing = await asyncio.to_thread(_on_its_own, url, "BEGIN", lambda db: _standing(db, url))
    return migrating.describe(_location(url), *standing)


async def migrate(url: URL) -> None:
    def upgrade(db: Connection) -> None:
        if not _standing(db, url)[1]:  # asked again under the lock, so that one process does it
            migrating.upgrade(db)

    # Most starts have nothing to do, and then do not stop the processes that are running.
    if not (await asyncio.to_thread(_on_its_own, url, "BEGIN", lambda db: _standing(db, url)))[1]:
        await alone(url, upgrade)


async def connect(url: URL) -> PostgresStore:
    await migrate(url)
    return PostgresStore(url)
