"""One transaction in few trips to the server, and what its errors mean."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import psycopg2
from psycopg2 import extensions
from sqlalchemy import URL, Connection, NullPool, create_engine

from cubilete.model.errors import AlreadyHandledError, StoreUnavailableError
from cubilete.store.errors import cause_of
from cubilete.store.schema import handled

T = TypeVar("T")
BEGIN_WRITE = "BEGIN ISOLATION LEVEL READ COMMITTED"
LOCK_ALL = "SELECT pg_advisory_xact_lock(0)"
_MOST_HELD = 100
_LOCKED = "55P03"
# SQLSTATE classes: connection, log-in, no such database, resources, shutdown, system.
_OUTAGES = ("08", "28", "3D", "53", "55", "57", "58", "25006")


class LockedError(Exception):
    """The transaction met a lock, and was rolled back."""


class _Line(extensions.connection):
    def __init__(self, dsn: str) -> None:
        super().__init__(dsn)
        self.held: list[bytes] = []
        """Statements that have yet to be sent."""


class _Cursor(extensions.cursor):
    """A trip costs more than a small statement, so one that gives nothing goes with the next."""

    connection: _Line

    def hold(self, sql: str, values: Any = None) -> None:
        """If it fails, the next statement raises its error."""
        if len(self.connection.held) < _MOST_HELD:
            self.connection.held.append(self.mogrify(sql, values))
        else:
            self.execute(sql, values)

    def execute(self, sql: Any, values: Any = None) -> None:
        statements = [*self.connection.held, self.mogrify(sql, values)]
        self.connection.held = []
        super().execute(b";\n".join(statements))

    def executemany(self, sql: Any, rows: Iterable[Any]) -> None:
        for values in rows:  # the driver's own would overtake what is held
            self.execute(sql, values)


class Connections:
    """As many as there have been transactions at once.

    They are kept here, since a turn through SQLAlchemy's pool costs as much as a statement.
    """

    def __init__(self, url: URL) -> None:
        self._idle: list[Connection] = []
        self._engine = create_engine(
            url,
            connect_args={"connection_factory": _Line, "cursor_factory": _Cursor},
            poolclass=NullPool,
            isolation_level="AUTOCOMMIT",  # or the driver would spend a trip on its own BEGIN
            paramstyle="format",  # by position, as `Prepared` passes them
            executemany_mode="values_plus_batch",  # or a migration makes a trip for each row
            use_native_hstore=False,
            hide_parameters=True,
        )

    def transact(self, begin: str, work: Callable[[Connection], T], *, again: bool = True) -> T:
        with _explained():
            db, committing = self._take_idle() or self._engine.connect(), False
            line = cast(_Line, db.connection.driver_connection)
            line.held = [begin.encode()]
            try:
                result = work(db)
                committing = True
                line.cursor().execute("COMMIT")
                return result
            except BaseException:
                _roll_back(line)
                if committing or not (line.closed and again):  # a lost COMMIT may have been done
                    raise
            finally:
                if line.closed:
                    db.invalidate()
                    self.close()  # a server that dropped one has probably dropped them all
                else:
                    self._idle.append(db)
        return self.transact(begin, work, again=False)

    def close(self) -> None:
        while db := self._take_idle():
            db.invalidate()

    def _take_idle(self) -> Connection | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None


def _roll_back(line: _Line) -> None:
    line.held = []
    if not line.closed and line.get_transaction_status() != extensions.TRANSACTION_STATUS_IDLE:
        try:
            line.cursor().execute("ROLLBACK")
        except psycopg2.Error:
            line.close()


def first_line(error: Exception) -> str:
    """Later lines of PostgreSQL's messages may quote a row."""
    return str(cause_of(error)).partition("\n")[0]


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        cause = cause_of(error)
        if not isinstance(cause, psycopg2.Error):
            raise
        if cause.pgcode == _LOCKED:
            raise LockedError from None
        if cause.diag.constraint_name == handled.primary_key.name:
            raise AlreadyHandledError from None
        if _is_outage(cause):
            raise StoreUnavailableError(first_line(error)) from None
        raise


def _is_outage(error: psycopg2.Error) -> bool:
    if error.pgcode:
        return error.pgcode.startswith(_OUTAGES)
    # A connection that fails or breaks has no SQLSTATE.
    lost = isinstance(error, psycopg2.OperationalError | psycopg2.InterfaceError)
    return lost or type(error) is psycopg2.DatabaseError
