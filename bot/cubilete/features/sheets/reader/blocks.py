"""Going down the rows, and keeping track of the title, section and table that each is under."""

from dataclasses import dataclass, field

from cubilete.features.sheets.reader import arms
from cubilete.features.sheets.reader.cells import is_grid_row, read_grid_row
from cubilete.features.sheets.reader.headings import (
    Heading,
    Rank,
    heading_in,
    name_in,
    numbered_titles,
    returns_to_traits,
)
from cubilete.features.sheets.reader.labels import Kind, split_label
from cubilete.features.sheets.reader.lines import Line, skipping
from cubilete.features.sheets.reader.naming import could_be_character
from cubilete.features.sheets.reader.phrases import read_list
from cubilete.features.sheets.reader.reading import Found
from cubilete.features.sheets.reader.rows import BOLD, LIST, Row
from cubilete.features.sheets.reader.tables import Table, table_under
from cubilete.model import limits
from cubilete.model.errors import UserError


@dataclass(slots=True)
class Block:
    """What stands under one title, down to the next or to a blank line."""

    rank: int = Rank.UNTITLED
    found: Found = field(default_factory=Found)
    foreign: Line | None = None
    """Its one line, if that must be skipped unless the label is a character's name."""


def read_blocks(rows: list[Row]) -> list[Block]:
    walker = _Walker(numbered_titles(rows))
    for row in rows:
        walker.read(row)
    return walker.blocks


class _Walker:
    def __init__(self, numbered: set[str]) -> None:
        self.numbered = numbered
        self.named = False
        self.blocks = [Block()]
        self.table: Table | None = None
        self.aside: Heading | None = None
        """That of the weapons or notes that we are among."""
        self.aside_begun = False

    @property
    def found(self) -> Found:
        return self.blocks[-1].found

    def read(self, row: Row) -> None:
        if row.after_blank:
            self._pause(row)
        if row.line.cause or not row.filled:
            self.found.skipped.append(row.line)
        elif not (self._table_heading(row) or self._name_line(row) or self._heading(row)):
            with skipping(row.line, self.found.skipped):
                self._content(row)

    def _pause(self, row: Row) -> None:
        if self.found.entries:
            self.blocks.append(Block())
        if self.aside and self.aside_begun and self.aside.rank >= BOLD:
            self.aside = None
        if self.table and not self.table.resumes(row):
            self.table = None

    def _start(self, rank: int, name: str, line: Line) -> None:
        self.blocks.append(Block(rank, Found(name, title=line)))
        self.aside = None

    def _table_heading(self, row: Row) -> bool:
        table = table_under(row, among_weapons=bool(self.aside and self.aside.of_weapons))
        if table is None:
            return False
        if table.recognised:
            self.aside = None
        elif (self.table and self.table.holds(row)) or (not self.named and name_in(row)):
            return False
        self.table = table
        if not table.used:
            self.found.skipped.append(row.line)
        return True

    def _name_line(self, row: Row) -> bool:
        if (named := name_in(row)) is None:
            return False
        (name, rest), number, self.named = named, row.line.number, True
        self._start(Rank.NAME_LINE, name, Line(number, name) if rest else row.line)
        if rest:
            cells = row.filled[2:] if row.separator != LIST and row.filled[2:] else (rest,)
            with skipping(row.line, self.found.skipped):
                self._loose(Row(Line(number, rest), cells, row.separator))
        return True

    def _heading(self, row: Row) -> bool:
        heading = heading_in(row, self.numbered)
        if heading is None:
            return False
        if heading.of_weapons or heading.of_notes:
            self.aside, self.aside_begun, self.table = heading, False, None
        elif heading.of_traits:
            self.aside = None
        elif self.aside and (heading.rank > self.aside.rank or not heading.announced):
            return False
        elif self._is_title(row, heading.text):
            self._start(heading.rank, heading.text.rstrip("."), row.line)
            return True
        else:
            self.aside = None
        if not heading.of_weapons:
            self.found.skipped.append(row.line)
        return True

    def _is_title(self, row: Row, text: str) -> bool:
        if row.level:
            return could_be_character(text, marked=True)
        if not row.text.startswith(text) or (self.table and len(row.cells) > 1):
            return False  # a bullet, or a trait with no value
        describes = self.blocks[-1].rank != Rank.UNTITLED and not self.found.entries
        return (row.after_blank or not describes) and could_be_character(text)

    def _content(self, row: Row) -> None:
        if self.table and self.table.holds(row):
            self.table.read(row, self.found)
            return
        if self.aside and returns_to_traits(row):
            self.aside = None
        if self.aside is None:
            self._loose(row)
            return
        self.aside_begun = True
        if self.aside.of_weapons and len(row.text) <= limits.PASTE_LENGTH:
            ranged = self.aside.of_ranged_weapons
            arms.read_weapon_list(row.line, row.labelled_text, self.found, ranged=ranged)
        else:
            self.found.skipped.append(row.line)

    def _loose(self, row: Row) -> None:
        if is_grid_row(row):
            read_grid_row(row, self.found)
            return
        text = row.labelled_text
        if len(text) > limits.PASTE_LENGTH:
            raise UserError("reader.line_too_long")
        if not arms.read_weapon_line(row.line, text, self.found):
            self._list(row.line, text)

    def _list(self, line: Line, text: str) -> None:
        labelled = split_label(text)
        if labelled is None:
            read_list(line, text, self.found)
            return
        kind, label, rest = labelled
        if kind is Kind.THING:
            self.found.skipped.append(line)
            return
        if kind is not Kind.GROUP:
            self._start(Rank.LABEL, label, Line(line.number, label))
            self.blocks[-1].foreign = line if kind is Kind.CREATURE else None
        read_list(Line(line.number, rest), rest, self.found)
        if kind is not Kind.GROUP:
            self.blocks.append(Block())
