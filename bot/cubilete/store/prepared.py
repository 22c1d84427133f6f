"""A short cut for the few statements that every roll or attack runs.

SQLAlchemy spends several times longer on a small statement than SQLite does. So these are compiled
once for each database and handed straight to its driver.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Dialect,
    Float,
    Insert,
    Select,
    Table,
    TextClause,
    Update,
    bindparam,
    update,
)
from sqlalchemy.sql.compiler import SQLCompiler

_Convert = Callable[[Any], Any]


class _Compiled(NamedTuple):
    sql: str
    constants: dict[str, Any]
    inputs: list[tuple[str, _Convert | None]]
    outputs: Sequence[tuple[int, _Convert]]


class Prepared:
    """For statements whose values are constants or named parameters."""

    def __init__(
        self,
        statement: "Select[*tuple[Any, ...]] | Insert | Update | TextClause",
        columns: list[str] | None = None,
    ) -> None:
        """`columns` are those that an insert or an update sets, if not all."""
        self._statement, self._columns = statement, columns
        self._compiled: dict[str, _Compiled] = {}

    def __call__(self, db: Connection, values: Mapping[str, Any]) -> list[list[Any]]:
        dialect = db.dialect
        sql, constants, inputs, outputs = self._compiled.get(dialect.name) or self._compile(dialect)
        values = {**constants, **values} if constants else values
        cursor = db.connection.cursor()
        cursor.execute(sql, [put(values[name]) if put else values[name] for name, put in inputs])
        rows = [list(row) for row in cursor.fetchall()] if cursor.description else []
        for at, convert in outputs:
            for row in rows:
                row[at] = convert(row[at])
        return rows

    def _compile(self, dialect: Dialect) -> _Compiled:
        compiled = self._statement.compile(dialect=dialect, column_keys=self._columns)
        assert isinstance(compiled, SQLCompiler)
        inputs: list[tuple[str, _Convert | None]] = [
            (name, compiled.binds[name].type.dialect_impl(dialect).bind_processor(dialect))
            for name in compiled.positiontup or ()
        ]
        columns = self._statement.selected_columns if isinstance(self._statement, Select) else ()
        readers = (
            c.type.dialect_impl(dialect).result_processor(dialect, None)
            # Both drivers give floats, and PostgreSQL's reader for them wants a result to look at.
            if not isinstance(c.type, Float)
            else None
            for c in columns
        )
        outputs = [(at, read) for at, read in enumerate(readers) if read]
        constants = {name: bind.value for bind, name in compiled.bind_names.items() if bind.unique}
        made = _Compiled(str(compiled), constants, inputs, outputs)
        return self._compiled.setdefault(dialect.name, made)


class PreparedIn:
    """A query for the rows whose `key` is among some values, prepared for each count of them."""

    def __init__(self, query: "Select[*tuple[Any, ...]]", key: ColumnElement[int]) -> None:
        @lru_cache(maxsize=64)
        def for_count(count: int) -> Prepared:
            return Prepared(query.where(key.in_([bindparam(f"key{n}") for n in range(count)])))

        self._for_count = for_count

    def __call__(self, db: Connection, keys: Collection[int], **values: Any) -> list[list[Any]]:
        values |= {f"key{n}": key for n, key in enumerate(keys)}
        return self._for_count(len(keys))(db, values) if keys else []


def update_of(table: Table, names: Iterable[str], *key: str) -> Prepared:
    """Sets these columns in the row whose `key` columns match. Each takes the value of its name."""
    chosen = update(table).where(*(table.c[name] == bindparam(name) for name in key))
    return Prepared(chosen, [name for name in names if name not in key])
