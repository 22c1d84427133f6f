"""A table with a character on each row and a trait in each column."""

from collections.abc import Iterator

from cubilete.features.sheets.reader import vocabulary
from cubilete.features.sheets.reader.arms import read_weapon_list
from cubilete.features.sheets.reader.cells import with_number
from cubilete.features.sheets.reader.entries import Entry
from cubilete.features.sheets.reader.lines import Line, skipping
from cubilete.features.sheets.reader.naming import first_word
from cubilete.features.sheets.reader.numbers import is_number, is_value
from cubilete.features.sheets.reader.phrases import labelled, starts_with_pair
from cubilete.features.sheets.reader.reading import Found
from cubilete.features.sheets.reader.rows import Row
from cubilete.features.sheets.reader.tables import is_about_things
from cubilete.language.text import fold
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.sheet_data.names import checked_name

_NOT_TRAITS = vocabulary.VALUE_COLUMN | vocabulary.OTHER_NUMBER_COLUMN
_HEADING_WITHIN = 20


def read_roster(rows: list[Row]) -> Iterator[Found] | None:
    """One character at a time, since a roster may hold 150,000 numbers."""
    named = False
    for at, heading in enumerate(rows[:_HEADING_WITHIN]):
        word = first_word(heading.text)
        if (named or word in vocabulary.COMMON_TRAITS) and starts_with_pair(heading.labelled_text):
            break  # one character's sheet, whatever tables follow
        named |= word in vocabulary.CHARACTER and len(heading.filled) == 1
        names = _name_column(heading)
        if names is not None and (columns := _trait_columns(heading, rows[at + 1 :], names)):
            return _read(rows[:at], heading, rows[at + 1 :], names, columns)
    return None


def _name_column(heading: Row) -> int | None:
    words = [fold(cell) for cell in heading.cells]
    if any(map(is_number, words)) or is_about_things(heading):
        return None
    named = [at for at, word in enumerate(words) if word in vocabulary.CHARACTER]
    if named:
        return named[0]
    # With no heading over the names, only familiar traits across the top show that it is a roster.
    first = next((at for at, word in enumerate(words) if word), 0)
    if not vocabulary.COMMON_TRAITS & set(words[first + 1 :]) or any(
        map(str.isdigit, words[first])
    ):
        return None
    return first - 1 if first and words[first] in vocabulary.COMMON_TRAITS else first


def _trait_columns(heading: Row, body: list[Row], names: int) -> set[int]:
    """The columns of numbers, or none if the table is really something else."""
    body = [row for row in body if row.separator[0] == heading.separator[0]]
    first_cells = {fold(row.cell(names)) for row in body}
    if first_cells & vocabulary.COMMON_TRAITS or any(map(is_value, first_cells)):
        return set()
    body = [row for row in body if row.cell(names)]
    columns: set[int] = set()
    for row in body:
        cells = enumerate(row.cells[: len(heading.cells)])
        columns.update(at for at, cell in cells if at not in columns and is_value(cell))
    columns = {at for at in columns if fold(heading.cells[at]) not in vocabulary.INDEX_COLUMN}
    headings = {fold(heading.cells[at]) for at in columns}
    if headings & vocabulary.COMMON_TRAITS:
        return columns
    adjacent = any(at + 1 in columns for at in columns)
    return columns if adjacent and len(headings - _NOT_TRAITS) > 1 else set()


def _read(
    above: list[Row], heading: Row, body: list[Row], names: int, columns: set[int]
) -> Iterator[Found]:
    yield Found(skipped=[row.line for row in above])
    labels = {at: labelled(heading.line, heading.cells[at]) for at in columns}
    for row in body:
        name, found = row.cell(names), Found()
        if (
            row.line.cause
            or fold(name) in vocabulary.TOTAL
            or not name
            or not any(map(is_value, row.cells))
        ):
            found.skipped.append(row.line)
        else:
            with skipping(row.line, found.skipped):
                if any(map(is_number, row.cells[len(heading.cells) :])):
                    raise UserError("reader.extra_cell")
                found.name, found.title = checked_name(name), Line(row.line.number, name)
                _read_character(heading, row, names, labels, found)
        yield found


def _read_character(
    heading: Row, row: Row, names: int, labels: dict[int, Entry | None], found: Found
) -> None:
    for at, cell in enumerate(row.cells):
        if at == names or not cell.strip("-"):
            continue
        entry = labels.get(at)
        line = Line(row.line.number, f"{heading.cell(at)}: {cell}".removeprefix(": "))
        if entry and cell.isdecimal() and len(cell) <= 3:  # nearly every cell
            found.entries.append(Entry(line, entry.name, entry.brackets, int(cell)))
        elif entry and is_value(cell):
            with skipping(line, found.skipped):
                found.entries.append(
                    with_number(Entry(line, entry.name, entry.brackets), cell, found.skipped)
                )
        elif fold(heading.cell(at)) in vocabulary.WEAPONS and len(cell) <= limits.PASTE_LENGTH:
            read_weapon_list(line, cell, found)
        else:
            found.skipped.append(line)
