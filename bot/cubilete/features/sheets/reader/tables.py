"""Tables with headings: of traits, of weapons, or of things that are neither."""

import re
from collections.abc import Callable
from typing import NamedTuple

from cubilete.features.sheets.reader import vocabulary
from cubilete.features.sheets.reader.arms import WeaponColumns
from cubilete.features.sheets.reader.cells import is_grid_row, read_grid_row
from cubilete.features.sheets.reader.columns import Columns
from cubilete.features.sheets.reader.numbers import is_number
from cubilete.features.sheets.reader.phrases import starts_with_pair
from cubilete.features.sheets.reader.reading import Found
from cubilete.features.sheets.reader.rows import LIST, Row
from cubilete.language.text import fold
from cubilete.model.errors import UserError


class Table(NamedTuple):
    separator: str
    read: Callable[[Row, Found], None]
    used: bool = True
    """The heading told us something, so it is not listed as skipped."""
    recognised: bool = True
    resumes: Callable[[Row], bool] = lambda _: False
    """Whether it goes on with this row, after a blank line."""

    def holds(self, row: Row) -> bool:
        """A line of another shape is read as if the table were not there."""
        if len(row.cells) < 2 or row.separator[0] != self.separator[0]:
            return False
        if is_grid_row(row):
            return True
        is_list = len(row.filled) > 1 and all(map(starts_with_pair, row.filled))
        return self.recognised and not is_list and (row.separator != LIST or self.separator == LIST)


def table_under(row: Row, *, among_weapons: bool = False) -> Table | None:
    """None unless the row is a table's heading."""
    if len(row.filled) < 2 or any(map(is_number, row.filled)):
        return None
    columns = Columns.from_heading(row)
    weapons = WeaponColumns.from_heading(row, among_weapons=among_weapons)
    if weapons and (not columns or among_weapons or is_about_things(row)):
        return Table(row.separator, weapons.read, resumes=weapons.fits)
    if is_about_things(row):
        return Table(row.separator, lambda row, found: found.skipped.append(row.line), used=False)
    if columns:
        return Table(row.separator, columns.read, resumes=lambda _: True)
    wide = row.separator != LIST and len(row.cells) > 2 and all(row.cells[:3])
    if wide and not re.search(r"[\d:=]", row.text):
        return Table(row.separator, _read_first_number, used=False, recognised=False)
    return None


def is_about_things(heading: Row) -> bool:
    """As `Arma | Daño`, `Objeto | Valor` and `Nombre | Peso | Precio` are."""
    first, *others = [fold(cell).rstrip(":.") for cell in heading.filled] or [""]
    figures = [word for word in others if word in vocabulary.FIGURES]
    if first in vocabulary.WEAPONS or first in vocabulary.GEAR:
        return bool(figures)
    telling = (vocabulary.GOODS_FIGURES | vocabulary.DAMAGE).intersection(others)
    return bool(telling) and len(figures) == len(others) and first not in vocabulary.SECTION


def _read_first_number(row: Row, found: Found) -> None:
    """Under `Rito;Poder;Duración`, the 15 of `Niebla;;15` is not the first number."""
    if len(row.cells) > 2 and not row.cells[1] and is_number(row.cells[2]):
        raise UserError("reader.which_column")
    read_grid_row(row, found)
