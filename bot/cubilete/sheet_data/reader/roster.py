"""A table with a character on each row and a trait in each column."""

from dataclasses import replace

from cubilete.language.text import fold
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.sheet_data.lines import Line, skipping
from cubilete.sheet_data.reader import vocabulary
from cubilete.sheet_data.reader.phrases import is_number, labelled, whole_number
from cubilete.sheet_data.reader.reading import Found, Reading
from cubilete.sheet_data.reader.rows import Row

_NOT_TRAITS = vocabulary.VALUE_COLUMN | vocabulary.OTHER_NUMBER_COLUMN
_HEADING_WITHIN = 20


def read_roster(rows: list[Row]) -> Reading | None:
    for at, heading in enumerate(rows[:_HEADING_WITHIN]):
        names = _name_column(heading)
        if names is not None and (columns := _trait_columns(heading, rows[at + 1 :], names)):
            reading = _read(heading, rows[at + 1 :], names, columns)
            reading.skipped += [row.line for row in rows[:at]]
            return reading
    return None


def _cell(row: Row, at: int) -> str:
    return row.cells[at] if at < len(row.cells) else ""


def _name_column(heading: Row) -> int | None:
    words = [fold(cell) for cell in heading.cells]
    if any(map(is_number, words)):
        return None
    named = [at for at, word in enumerate(words) if word in vocabulary.CHARACTER]
    if named:
        return named[0]
    # With no heading over the names, only familiar traits across the top show that it is a roster.
    first = next((at for at, word in enumerate(words) if word), 0)
    if not vocabulary.COMMON_TRAITS & set(words[first + 1 :]):
        return None
    return first - 1 if first and words[first] in vocabulary.COMMON_TRAITS else first


def _trait_columns(heading: Row, body: list[Row], names: int) -> list[int]:
    """The columns of numbers, or none if the table is really something else."""
    columns = [
        at
        for at, cell in enumerate(heading.cells)
        if at != names
        and fold(cell) not in vocabulary.INDEX_COLUMN
        and any(is_number(_cell(row, at)) for row in body)
    ]
    headings = {fold(heading.cells[at]) for at in columns}
    first_cells = {fold(_cell(row, names)) for row in body}
    if first_cells & vocabulary.COMMON_TRAITS or any(map(is_number, first_cells)):
        return []
    if headings & vocabulary.COMMON_TRAITS:
        return columns
    adjacent = any(at + 1 in columns for at in columns)
    return columns if adjacent and len(headings - _NOT_TRAITS) > 1 else []


def _read(heading: Row, body: list[Row], names: int, columns: list[int]) -> Reading:
    reading = Reading([])
    seen: dict[str, Line] = {}
    for row in body:
        name = _cell(row, names)
        if fold(name) in vocabulary.TOTAL | {""} or not any(is_number(c) for c in row.cells):
            reading.skipped.append(row.line)
            continue
        with skipping(row.line, reading.skipped):
            if earlier := seen.get(fold(name)):
                raise UserError("reader.twice", name=name, line=earlier.number)
            if any(map(is_number, row.cells[len(heading.cells) :])):
                raise UserError("reader.extra_cell")
            if len(seen) >= limits.SHEETS:
                raise UserError("error.too_many_sheets", limit=limits.SHEETS)
            seen[fold(name)] = row.line
            _read_character(heading, row, names, columns, reading)
    return reading


def _read_character(
    heading: Row, row: Row, names: int, columns: list[int], reading: Reading
) -> None:
    found, left = Found(row.cells[names]), []
    for at, cell in enumerate(row.cells):
        entry = labelled(row.line, _cell(heading, at)) if at in columns else None
        if entry and is_number(cell):
            found.entries.append(replace(entry, number=whole_number(cell)))
        elif at != names and cell.strip("-"):
            left.append(f"{_cell(heading, at)} {cell}".strip())
    reading.characters.append(found)
    if left:
        reading.skipped.append(Line(row.line.number, ", ".join(left)))
