"""A short cut for the few statements that every roll or attack runs.

SQLAlchemy spends several times longer on a small statement than SQLite does. So these are compiled
once for each database and handed straight to its driver.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Dialect, Insert, Select, TextClause, Update
from sqlalchemy.sql.compiler import SQLCompiler

_Convert = Callable[[Any], Any]


class _Compiled(NamedTuple):
    sql: str
    inputs: list[tuple[str, _Convert | None]]
    outputs: Sequence[tuple[int, _Convert]]


class Prepared:
    """For statements whose every value is a named parameter."""

    def __init__(
        self, statement: "Select[*tuple[Any, ...]] | Insert | Update | TextClause"
    ) -> None:
        self._statement = statement
        self._compiled: dict[str, _Compiled] = {}

    def __call__(self, db: Connection, values: Mapping[str, Any]) -> list[list[Any]]:
        dialect = db.dialect
        sql, inputs, outputs = self._compiled.get(dialect.name) or self._compile(dialect)
        cursor = db.connection.cursor()
        cursor.execute(sql, [put(values[name]) if put else values[name] for name, put in inputs])
        rows = [list(row) for row in cursor.fetchall()] if cursor.description else []
        for at, convert in outputs:
            for row in rows:
                row[at] = convert(row[at])
        return rows

    def _compile(self, dialect: Dialect) -> _Compiled:
        compiled = self._statement.compile(dialect=dialect)
        assert isinstance(compiled, SQLCompiler)
        inputs: list[tuple[str, _Convert | None]] = [
            (name, compiled.binds[name].type.dialect_impl(dialect).bind_processor(dialect))
            for name in compiled.positiontup or ()
        ]
        columns = self._statement.selected_columns if isinstance(self._statement, Select) else ()
        readers = (c.type.dialect_impl(dialect).result_processor(dialect, None) for c in columns)
        outputs = [(at, read) for at, read in enumerate(readers) if read]
        return self._compiled.setdefault(dialect.name, _Compiled(str(compiled), inputs, outputs))
