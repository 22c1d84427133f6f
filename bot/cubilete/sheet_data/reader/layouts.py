"""Recognising how a file is laid out: a roster, a table with headings, or loose rows."""

import re

from cubilete.language.text import fold
from cubilete.model.errors import UserError
from cubilete.sheet_data.entries import Entry, WeaponEntry
from cubilete.sheet_data.lines import Line, skipping
from cubilete.sheet_data.reader import vocabulary
from cubilete.sheet_data.reader.arms import read_weapon_line, read_weapon_row, weapon_columns
from cubilete.sheet_data.reader.cells import is_grid_row, read_row
from cubilete.sheet_data.reader.columns import Columns
from cubilete.sheet_data.reader.phrases import is_number, unbullet
from cubilete.sheet_data.reader.reading import Found, Reading
from cubilete.sheet_data.reader.roster import read_roster
from cubilete.sheet_data.reader.rows import Row, tidy_cell
from cubilete.sheet_data.reader.stacked import pair_up

_TITLE = re.compile(
    r"(?:(?:nombre|name|personaje|character)\s*[:=]|(?:ficha|hoja) de(?! personaje))\s*(\D.*)",
    re.IGNORECASE,
)


def read_rows(rows: list[Row]) -> Reading:
    if roster := read_roster(rows):
        return roster
    found = Found()
    rows, skipped = _without_notes(pair_up(rows))
    _refuse_mixed_columns(rows)
    in_grid = any(is_grid_row(row.cells) for row in rows)
    columns = arms = None
    for row in rows:
        if arms and len(row.cells) > 1 and not Columns.from_heading(row):
            read_weapon_row(row, arms, found)
            continue
        if arms := weapon_columns(row):
            continue
        if not columns and read_weapon_line(row.line, tidy_cell(row.line.text), found):
            continue
        entries: list[Entry] = []
        left: list[str] = []
        with skipping(row.line, skipped):
            if heading := Columns.from_heading(row):
                columns, in_grid = heading, True
                skipped.append(row.line)
                continue
            if columns and (counter := columns.counter(row)):
                found.counters.append((row.line, counter))
                continue
            found.npc |= bool(columns and columns.npc(row))
            if columns and (weapon := columns.weapon(row)):
                found.weapons.append(WeaponEntry(row.line, weapon))
                continue
            entries, left = read_row(columns.arrange(row) if columns else row, in_grid=in_grid)
        found.entries += entries
        if left or not entries:
            skipped.append(Line(row.line.number, ", ".join(left)) if entries else row.line)
            found.name = found.name or _character_name(row)
    return Reading([found], skipped)


def _without_notes(rows: list[Row]) -> tuple[list[Row], list[Line]]:
    """A bare `Notas:` covers the lines under it, down to a blank line or the next heading."""
    kept: list[Row] = []
    notes: list[Line] = []
    for row in rows:
        heading = fold(unbullet(row.cells[0])) if len(row.cells) == 1 else ""
        opens = heading.endswith(":") or row.line.text.startswith(("#", "**"))
        is_heading = opens and bool(heading) and not any(map(str.isdigit, heading))
        follows = bool(notes) and notes[-1].number == row.line.number - 1
        continues = follows and not is_heading and heading not in vocabulary.SECTION
        if continues or (is_heading and heading.rstrip(":") in vocabulary.PROSE):
            notes.append(row.line)
        else:
            kept.append(row)
    return kept, notes


def _refuse_mixed_columns(rows: list[Row]) -> None:
    """Under `Arma;Daño;Alcance`, the 15 of `Pistola;;15` is not the pistol's first number."""
    heading: tuple[str, ...] = ()
    for row in rows:
        if Columns.from_heading(row):
            return
        if len(row.cells) > 2 and all(row.cells[:3]) and not re.search(r"\d", row.line.text):
            heading = row.cells
        elif heading and len(row.cells) > 2 and not row.cells[1] and is_number(row.cells[2]):
            raise row.line.error(UserError("reader.which_column"))


def _character_name(row: Row) -> str | None:
    cells = [cell for cell in row.cells if cell]
    if len(cells) > 1 and fold(cells[0]).rstrip(":") in vocabulary.CHARACTER:
        heading = fold(cells[1]) in vocabulary.VALUE_COLUMN | vocabulary.OTHER_NUMBER_COLUMN
        return None if heading else cells[1]
    title = _TITLE.fullmatch(unbullet(cells[0])) if cells else None
    return title[1] if title else None
