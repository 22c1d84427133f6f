"""Recognising how a file is laid out: a roster, a table with headings, or loose rows."""

import re
from dataclasses import replace

from cubilete import limits
from cubilete.errors import UserError
from cubilete.sheets.binding import Line, blaming
from cubilete.sheets.reader import vocabulary
from cubilete.sheets.reader.cells import is_grid_row, read_row
from cubilete.sheets.reader.columns import Columns
from cubilete.sheets.reader.phrases import is_number, unbullet
from cubilete.sheets.reader.reading import Found, Reading
from cubilete.sheets.reader.roster import read_roster
from cubilete.sheets.reader.rows import Row
from cubilete.text import fold

_TITLE = re.compile(
    r"(?:(?:nombre|name|personaje|character)\s*[:=]|(?:ficha|hoja) de(?! personaje))\s*(\D.*)",
    re.IGNORECASE,
)


def read_rows(rows: list[Row]) -> Reading:
    if roster := read_roster(rows):
        return roster
    found, skipped = Found(), []
    rows = _stand_up_horizontal(rows)
    in_grid = any(is_grid_row(row.cells) for row in rows)
    columns = None
    for row in rows:
        with blaming(row.line):
            if heading := Columns.from_heading(row):
                columns, in_grid = heading, True
                skipped.append(row.line)
                continue
            if columns and (counter := columns.counter(row)):
                found.counters.append((row.line, counter))
                continue
            entries, left = read_row(columns.arrange(row) if columns else row, in_grid=in_grid)
        found.entries += entries
        if len(found.entries) > 2 * limits.TRAITS:
            raise UserError("error.too_many_traits", limit=limits.TRAITS)
        if left or not entries:
            skipped.append(Line(row.line.number, ", ".join(left)) if entries else row.line)
            found.name = found.name or _character_name(row)
    return Reading([found], skipped)


def _character_name(row: Row) -> str | None:
    cells = [cell for cell in row.cells if cell]
    if len(cells) > 1 and fold(cells[0]).rstrip(":") in vocabulary.CHARACTER:
        heading = fold(cells[1]) in vocabulary.VALUE_COLUMN | vocabulary.OTHER_NUMBER_COLUMN
        return None if heading else cells[1]
    title = _TITLE.fullmatch(unbullet(cells[0])) if cells else None
    return title[1] if title else None


def _stand_up_horizontal(rows: list[Row]) -> list[Row]:
    """A row of names above a row of numbers becomes one row of pairs."""
    result: list[Row] = []
    for row in rows:
        filled = [at for at, cell in enumerate(row.cells) if cell]
        above = result[-1].cells if result else ()
        if (
            len(filled) > 1
            and all(is_number(row.cells[at]) and at < len(above) and above[at] for at in filled)
            and not any(map(is_number, above))
        ):
            values = [*row.cells, *[""] * len(above)]
            pairs = tuple(cell for pair in zip(above, values, strict=False) for cell in pair)
            result[-1] = replace(row, cells=pairs, by_commas=False)
        else:
            result.append(row)
    return result
