"""PostgreSQL through asyncpg. Advisory locks give each table the one writer that SQLite has."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from sqlalchemy import URL, Connection, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.ext.asyncio import create_async_engine

from cubilete.model.errors import SetupError, StoreUnavailableError
from cubilete.store import migrating

T = TypeVar("T")
_LOCK_ALL = text("SELECT pg_advisory_xact_lock(0)")
# Joining and leaving lock everything, so a statement that starts after this one sees them settled.
_SHARE_ALL = text("SELECT pg_advisory_xact_lock_shared(0)")
_LOCK_TABLE = text(
    "SELECT pg_advisory_xact_lock(coalesce((SELECT joined_to FROM tables WHERE id = :id), :id))"
)
# SQLSTATE classes: connection, log-in, no such database, resources, shutdown, system.
_OUTAGES = ("08", "28", "3D", "53", "55", "57", "58", "25006")


class PostgresStore:
    def __init__(self, url: URL) -> None:
        self.location = URL.create(
            "postgresql", url.username, None, url.host, url.port, url.database
        ).render_as_string()
        self._engine = create_async_engine(
            url,
            connect_args={"timeout": 10, "command_timeout": 120},
            pool_size=10,
            max_overflow=0,
            pool_pre_ping=True,
            hide_parameters=True,
        )

    async def read(self, work: Callable[[Connection], T]) -> T:
        with _reporting_outages():
            async with self._engine.connect() as db:
                return await db.run_sync(work)

    async def write(self, work: Callable[[Connection], T], *, within: int | None = None) -> T:
        with _reporting_outages():
            async with self._engine.begin() as db:
                await db.execute(_LOCK_ALL if within is None else _SHARE_ALL)
                if within is not None:
                    await db.execute(_LOCK_TABLE, {"id": within})
                return await db.run_sync(work)

    async def close(self) -> None:
        await self._engine.dispose()


@contextmanager
def _reporting_outages() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        lost = isinstance(error, DBAPIError) and error.connection_invalidated
        refused = str(getattr(cause, "sqlstate", "")).startswith(_OUTAGES)
        if lost or refused or isinstance(error, OSError | PoolTimeoutError):
            # Later lines of PostgreSQL's messages may quote a row.
            raise StoreUnavailableError(str(cause).partition("\n")[0] or "timed out") from None
        raise


@contextmanager
def _explaining(store: PostgresStore) -> Iterator[None]:
    try:
        yield
    except (StoreUnavailableError, DBAPIError, TypeError) as error:  # TypeError: unknown ?option
        cause = str(error.orig if isinstance(error, DBAPIError) else error).partition("\n")[0]
        raise SetupError(
            f"Cannot use the database {store.location}: {cause}. "
            "Check DATABASE_URL, and that the server is running."
        ) from None


async def inspect(url: URL) -> str:
    store = PostgresStore(url)
    try:
        with _explaining(store):
            standing = await store.read(lambda db: migrating.standing(db, store.location))
    finally:
        await store.close()
    return migrating.describe(store.location, *standing)


async def connect(url: URL) -> PostgresStore:
    store = PostgresStore(url)

    def migrate(db: Connection) -> None:
        if not migrating.standing(db, f"The database {store.location}")[1]:
            migrating.upgrade(db)

    try:
        with _explaining(store):
            await store.write(migrate)  # under the lock on everything, so one process does it
    except BaseException:
        await store.close()
        raise
    return store
