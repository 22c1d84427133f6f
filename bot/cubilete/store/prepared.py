"""A short cut for the five statements that every roll runs.

SQLAlchemy spends several times longer on a small statement than SQLite does. So on the SQLite
writer these are compiled once and handed straight to the driver; anywhere else they run as usual.
"""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from sqlalchemy import Connection, Insert, Select, TextClause
from sqlalchemy.dialects import sqlite
from sqlalchemy.sql.compiler import SQLCompiler

_DIALECT = sqlite.dialect()
_Convert = Callable[[Any], Any]


class Prepared:
    """For statements whose every value is a named parameter."""

    def __init__(self, statement: "Select[*tuple[Any, ...]] | Insert | TextClause") -> None:
        self._statement = statement

    def __call__(self, db: Connection, values: Mapping[str, Any]) -> Sequence[Sequence[Any]]:
        driver = db.connection.driver_connection
        if not isinstance(driver, sqlite3.Connection):
            result = db.execute(self._statement, values)
            return result.all() if result.returns_rows else []
        sql, inputs, outputs = self._compiled
        arguments = [convert(values[name]) if convert else values[name] for name, convert in inputs]
        rows = [list(row) for row in driver.execute(sql, arguments)]
        for at, convert in outputs:
            for row in rows:
                row[at] = convert(row[at])
        return rows

    @cached_property
    def _compiled(
        self,
    ) -> tuple[str, list[tuple[str, _Convert | None]], list[tuple[int, _Convert]]]:
        compiled = self._statement.compile(dialect=_DIALECT)
        assert isinstance(compiled, SQLCompiler)
        inputs: list[tuple[str, _Convert | None]] = [
            (name, compiled.binds[name].type.dialect_impl(_DIALECT).bind_processor(_DIALECT))
            for name in compiled.positiontup or ()
        ]
        columns = self._statement.selected_columns if isinstance(self._statement, Select) else ()
        readers = (c.type.dialect_impl(_DIALECT).result_processor(_DIALECT, None) for c in columns)
        return str(compiled), inputs, [(at, read) for at, read in enumerate(readers) if read]
