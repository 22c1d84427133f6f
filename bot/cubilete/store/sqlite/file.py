"""The SQLite file itself: connecting to it, checking it, migrating it and backing it up."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from cubilete.model.errors import SetupError
from cubilete.store import migrations
from cubilete.store.errors import cause_of
from cubilete.store.locks import WAIT_SECONDS
from cubilete.store.sqlite import lock, ownership

log = logging.getLogger(__name__)
_READERS = 4
_OPTIONS: dict[str, Any] = {
    "connect_args": {"timeout": WAIT_SECONDS, "check_same_thread": False},
    "isolation_level": "AUTOCOMMIT",  # the driver's own transactions cover no read or savepoint
    "hide_parameters": True,
}


def driver_of(db: Connection) -> sqlite3.Connection:
    driver = db.connection.driver_connection
    assert isinstance(driver, sqlite3.Connection)
    return driver


def _set_on_connecting(engine: Engine, *pragmas: str) -> None:
    @event.listens_for(engine, "connect")
    def set_up(driver: DBAPIConnection, _: object) -> None:
        with closing(driver.cursor()) as cursor:
            for pragma in pragmas:
                cursor.execute(f"PRAGMA {pragma}")


def connect_to(path: Path, *pragmas: str) -> Connection:
    engine = create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool, **_OPTIONS)
    _set_on_connecting(engine, *pragmas)
    return engine.connect()


def readers_of(path: Path) -> AsyncEngine:
    engine = create_async_engine(
        URL.create("sqlite+aiosqlite", database=str(path)),
        pool_size=_READERS,
        max_overflow=0,
        pool_timeout=WAIT_SECONDS,
        pool_use_lifo=True,
        **_OPTIONS,
    )
    # A reader's cache is small (KiB), since every write empties it anyway.
    _set_on_connecting(engine.sync_engine, "query_only = ON", "cache_size = -256")
    return engine


def _check_the_library() -> None:
    if sqlite3.sqlite_version_info < (3, 35):  # which brought RETURNING
        raise SetupError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Cubilete needs 3.35 or newer. "
            "Use a newer system or Python, or set DATABASE_URL to a PostgreSQL database."
        )


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except lock.BusyError:
        raise SetupError(
            f"Another process is restoring, rebuilding or migrating {path}. Try again after it."
        ) from None
    except (DBAPIError, sqlite3.Error, OSError) as error:
        raise SetupError(
            f"Cannot use the database {path}: {cause_of(error)}. "
            "Check DATABASE_URL, the folder's permissions and free space, or restore a backup."
        ) from None


def _check(db: Connection, path: Path, scripts: Path) -> tuple[str | None, bool]:
    verdict = db.exec_driver_sql("PRAGMA quick_check(1)").scalar()
    if verdict != "ok":
        raise SetupError(
            f"The database {path} is damaged and was left untouched. Restore a backup."
        )
    return migrations.standing(db, f"The database {path}", scripts)


def inspect(path: Path) -> str:
    _check_the_library()
    with explaining(path):
        nearest = next(place for place in (path, *path.parents) if place.exists())
        if not os.access(nearest, os.W_OK) or (nearest != path and not nearest.is_dir()):
            raise PermissionError(f"cannot write to {nearest}")
        if nearest != path:
            return migrations.describe(str(path), None, False)
        with connect_to(path, "query_only = ON") as db:
            return migrations.describe(str(path), *_check(db, path, migrations.SCRIPTS))


def migrate(path: Path, scripts: Path = migrations.SCRIPTS) -> None:
    """Check the file, back it up if it needs migrating, and migrate it."""
    _check_the_library()
    with explaining(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        ownership.create(path, like=path)
        # Foreign keys stay off: rebuilding a table with them on deletes the rows that point at it.
        with connect_to(
            path, "foreign_keys = OFF", "synchronous = FULL", "secure_delete = ON"
        ) as db:
            if not _check(db, path, scripts)[1]:
                with closing(lock.Turn(path, WAIT_SECONDS)) as turn, turn:
                    _upgrade(db, path, scripts)
            db.exec_driver_sql("PRAGMA journal_mode = WAL")


def _upgrade(db: Connection, path: Path, scripts: Path) -> None:
    db.exec_driver_sql("BEGIN IMMEDIATE")
    # Asked again under the lock, in case another process has just done it.
    revision, current = migrations.standing(db, f"The database {path}", scripts)
    if revision and not current:
        copy = path.with_name(f"{path.name}.{revision}.{datetime.now(UTC):%Y%m%dT%H%M%S%f}.bak")
        back_up(path, copy)
        log.info("Backed up to %s before migrating", copy)
    migrations.upgrade(db, scripts)
    if db.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise SetupError(f"Migrating {path} would leave rows with no parent. Nothing was changed.")
    db.exec_driver_sql("COMMIT")


def back_up(path: Path, target: Path) -> None:
    """Write a consistent copy, safely while the bot runs. The target appears only when whole."""
    if not path.is_file():
        raise SetupError(f"There is no database at {path} to back up.")
    if target.exists():
        raise SetupError(f"{target} already exists. Choose a new file name.")
    if not target.parent.is_dir():
        raise SetupError(f"There is no folder {target.parent} to back up into.")
    partial = target.with_name(f"{target.name}.partial")
    try:
        partial.touch(mode=0o600)
        with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(partial)) as copy:
            source.backup(copy)
            if copy.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("the copy failed its check")
        partial.rename(target)
    except (sqlite3.Error, OSError) as error:
        with suppress(OSError):
            partial.unlink()
        raise SetupError(f"Could not back up to {target}: {error}.") from None
