"""A table whose headings say which column is which, such as our own CSV."""

from dataclasses import dataclass, replace
from itertools import pairwise

from cubilete.features.sheets.reader import vocabulary
from cubilete.features.sheets.reader.cells import read_grid_row
from cubilete.features.sheets.reader.entries import WeaponEntry
from cubilete.features.sheets.reader.lines import Line, skipping
from cubilete.features.sheets.reader.numbers import is_number, is_value, whole_number
from cubilete.features.sheets.reader.reading import Found
from cubilete.features.sheets.reader.rows import Row
from cubilete.language.text import fold
from cubilete.model.counters import Counter
from cubilete.model.errors import UserError
from cubilete.model.lines import Weapon

_OUR_COLUMNS = ("formula", "counter", "maximum", "weapon", "attack", "damage", "npc")
_ONLY_NAMES = vocabulary.NAME_COLUMN - vocabulary.LINK_COLUMN


@dataclass(frozen=True, slots=True)
class Columns:
    roles: dict[str, int]
    headings: tuple[str, ...] = ()
    numbering: frozenset[int] = frozenset()
    side_by_side: tuple[tuple[slice, "Columns"], ...] = ()

    @classmethod
    def from_heading(cls, row: Row) -> "Columns | None":
        """None unless the row is a heading."""
        words = [fold(cell).rstrip(":.") for cell in row.cells]
        values = [at for at, word in enumerate(words) if word in vocabulary.VALUE_COLUMN]
        names = [at for at, word in enumerate(words) if word in vocabulary.NAME_COLUMN]
        if not values or not names or any(map(is_number, words)):
            return None
        if len(values) > 1:
            parts = ((part, cls.from_heading(_part(row, part))) for part in _tables(words, values))
            return cls({}, side_by_side=tuple((part, found or cls({})) for part, found in parts))
        links = [at for at, word in enumerate(words) if word in vocabulary.LINK_COLUMN]
        name = next((at for at in names if at not in links), names[0])
        roles = {"name": name, "value": values[0]}
        if others := [at for at in links if at != name]:
            roles["link"] = others[0]
        roles |= {w: at for at, w in enumerate(words) if w in _OUR_COLUMNS}
        before_name = enumerate(words[: min(name, values[0])])
        numbering = frozenset(at for at, w in before_name if w in vocabulary.INDEX_COLUMN)
        return cls(roles, row.cells, numbering)

    def _cell(self, row: Row, role: str) -> str:
        return row.cell(self.roles.get(role, len(row.cells)))

    def read(self, row: Row, found: Found) -> None:
        for part, columns in self.side_by_side:
            if part.start >= len(row.cells):
                break
            if (cut := _part(row, part)).filled:
                with skipping(cut.line, found.skipped):
                    columns.read(cut, found)
        if self.side_by_side:
            return
        name, value = self._cell(row, "name"), self._cell(row, "value")
        found.npc |= fold(self._cell(row, "npc")) == "yes"
        if (kind := fold(self._cell(row, "counter"))) in ("visible", "hidden"):
            maximum = self._cell(row, "maximum") or None
            counter = Counter(name, whole_number(value), maximum, hidden=kind == "hidden")
            found.counters.append((row.line, counter))
        elif (kind := fold(self._cell(row, "weapon"))) in ("melee", "ranged"):
            attack, damage = self._cell(row, "attack") or None, self._cell(row, "damage") or None
            found.weapons.append(
                WeaponEntry(
                    row.line, Weapon(name, value=attack, damage=damage, ranged=kind == "ranged")
                )
            )
        elif not name or is_number(name):
            read_grid_row(row, found)
        else:
            self._read_trait(row, name, value, found)

    def _read_trait(self, row: Row, name: str, value: str, found: Found) -> None:
        if formula := self._cell(row, "formula"):
            value = f"={formula.removeprefix('=')}"
        link = self._cell(row, "link")
        placed = {*self.roles.values(), *self.numbering}
        others = {at: cell for at, cell in enumerate(row.cells) if cell and at not in placed}
        # Beside a total, or a number under no heading, the value may not be the one to roll with.
        unclear = (at for at in others if fold(self._heading(at)) in vocabulary.TOTAL | {""})
        if value and (is_number(link) or any(is_value(others[at]) for at in unclear)):
            raise UserError("reader.several_numbers")
        before = len(found.entries)
        label = f"{name} ({link})" if any(map(str.isalpha, link)) else name
        read_grid_row(replace(row, cells=(label, value), separator="|"), found)
        if others and len(found.entries) > before:
            left = (f"{self._heading(at)} {cell}".strip() for at, cell in others.items())
            found.skipped.append(Line(row.line.number, f"{name}: {', '.join(left)}"))

    def _heading(self, at: int) -> str:
        return self.headings[at] if at < len(self.headings) else ""


def _part(row: Row, columns: slice) -> Row:
    cells = row.cells[columns]
    return replace(row, line=Line(row.line.number, " ".join(filter(None, cells))), cells=cells)


def _tables(words: list[str], values: list[int]) -> list[slice]:
    """Where each of several tables lies. One starts after a gap, or else at its name."""
    starts = [0]
    for left, right in pairwise(values):
        between = range(left + 1, right)
        after_gap = [at + 1 for at in between if not words[at]]
        named = [at for at in between if words[at] in _ONLY_NAMES]
        starts.append([*after_gap, *named, max(left + 1, right - 1)][0])
    return [slice(start, end) for start, end in pairwise([*starts, None])]
