"""A row of a grid, where each number has a cell of its own after its name."""

import re
from itertools import pairwise, takewhile

from cubilete.features.sheets.reader.entries import Entry
from cubilete.features.sheets.reader.lines import Line, skipping
from cubilete.features.sheets.reader.naming import could_be_trait
from cubilete.features.sheets.reader.numbers import is_number, is_value, whole_number
from cubilete.features.sheets.reader.phrases import labelled, with_formula
from cubilete.features.sheets.reader.reading import Found
from cubilete.features.sheets.reader.rows import LIST, Row
from cubilete.model.errors import UserError

_ENDS_IN_NUMBER = re.compile(r"[\s:=][-+]?\d++$")
_MODIFIER = re.compile(r"[-+]\d+|0")


def is_grid_row(row: Row) -> bool:
    """Whether some number has a cell of its own, after a name that holds no number."""
    filled = row.filled
    if row.separator == LIST and ":" in filled[0].rstrip(":"):  # "Heridas: leve, grave, 2"
        return False
    return any(
        is_value(cell) and not is_value(label) and not _ENDS_IN_NUMBER.search(label)
        for label, cell in pairwise(filled)
    )


def read_grid_row(row: Row, found: Found) -> None:
    cells = row.filled
    if cells and is_number(cells[0]) and not is_number(cells[-1]) and len(cells) % 2 == 0:
        raise UserError("reader.number_first")
    before, at = len(found.entries), 0
    left: list[Line] = []
    while at < len(cells):
        width = 1 + sum(
            1 for _ in takewhile(is_value, map(cells.__getitem__, range(at + 1, len(cells))))
        )
        if width == 1 and at + 1 < len(cells) and not any(map(is_value, cells[at + 2 : at + 3])):
            width = 2  # perhaps a formula
        label, *values = cells[at : at + width]
        part = (
            row.line if width == len(cells) else Line(row.line.number, " ".join([label, *values]))
        )
        with skipping(part, left):
            entry = None if is_number(label) else labelled(part, label)
            named = entry and could_be_trait(entry.name, explicit=row.separator != LIST)
            entries = _with_values(entry, values, left) if entry and named and values else None
            found.entries += entries or []
            left += [] if entries else [part]
        at += width
    if len(found.entries) == before:
        left = [row.line.instead_of(left)]
    found.skipped += left


def _with_values(entry: Entry, values: list[str], left: list[Line]) -> list[Entry] | None:
    value = values[0]
    if len(values) > 1:
        raise UserError("reader.several_numbers")
    if not is_value(value):
        return with_formula(entry, value.removeprefix("="), certain=value.startswith("="))
    return [with_number(entry, value, left)]


def with_number(entry: Entry, cell: str, left: list[Line]) -> Entry:
    """The entry with the value in a cell, such as `8`, `8 (Agilidad)` or `14 (+2)`."""
    number, _, bracket = cell.partition(" (")
    brackets, bracket = entry.brackets, bracket.removesuffix(")")
    if _MODIFIER.fullmatch(bracket) and number[0].isdigit():
        left.append(Line(entry.line.number, f"({bracket})"))
    elif re.match(r"[-+]?\d", bracket):
        raise UserError("reader.several_numbers")
    elif bracket:
        brackets += (bracket,)
    return Entry(entry.line, entry.name, brackets, whole_number(number, entry.name))
