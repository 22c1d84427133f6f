"""A table whose headings say which column is which, such as our own CSV."""

from dataclasses import dataclass, replace
from itertools import pairwise

from cubilete.language.text import fold
from cubilete.sheet_data.reader import vocabulary
from cubilete.sheet_data.reader.phrases import is_number, whole_number
from cubilete.sheet_data.reader.rows import Row
from cubilete.sheet_data.sheet import Counter, Weapon

_OUR_COLUMNS = ("formula", "counter", "maximum", "weapon", "attack", "damage", "npc")
_ONLY_NAMES = vocabulary.NAME_COLUMN - vocabulary.LINK_COLUMN


@dataclass(frozen=True, slots=True)
class Columns:
    roles: dict[str, int]
    numbering: frozenset[int]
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
            return cls({}, frozenset(), tuple((p, c or cls({}, frozenset())) for p, c in parts))
        links = [at for at, word in enumerate(words) if word in vocabulary.LINK_COLUMN]
        name = next((at for at in names if at not in links), names[0])
        roles = {"name": name, "value": values[0]}
        if others := [at for at in links if at != name]:
            roles["link"] = others[0]
        roles |= {w: at for at, w in enumerate(words) if w in _OUR_COLUMNS}
        before_name = enumerate(words[: min(name, values[0])])
        return cls(roles, frozenset(at for at, w in before_name if w in vocabulary.INDEX_COLUMN))

    def _cell(self, row: Row, role: str) -> str:
        at = self.roles.get(role, len(row.cells))
        return row.cells[at] if at < len(row.cells) else ""

    def counter(self, row: Row) -> Counter | None:
        kind = fold(self._cell(row, "counter"))
        if kind not in ("visible", "hidden"):
            return None
        value = whole_number(self._cell(row, "value"))
        maximum = self._cell(row, "maximum") or None
        return Counter(self._cell(row, "name"), value, maximum, hidden=kind == "hidden")

    def weapon(self, row: Row) -> Weapon | None:
        kind = fold(self._cell(row, "weapon"))
        if kind not in ("melee", "ranged"):
            return None
        name, value, damage = (self._cell(row, role) for role in ("name", "attack", "damage"))
        return Weapon(name, value or None, damage or None, ranged=kind == "ranged")

    def npc(self, row: Row) -> bool:
        return fold(self._cell(row, "npc")) == "yes"

    def arrange(self, row: Row) -> Row:
        """The row as name, value, and then whatever else it holds."""
        if self.side_by_side:
            parts = (columns.arrange(_part(row, part)) for part, columns in self.side_by_side)
            return replace(row, cells=tuple(cell for part in parts for cell in part.cells))
        name, link, value = (self._cell(row, role) for role in ("name", "link", "value"))
        if not name or is_number(name) or is_number(link):
            return row
        if formula := self._cell(row, "formula"):
            value = f"={formula.removeprefix('=')}"
        placed = {*self.roles.values(), *self.numbering}
        others = [cell for at, cell in enumerate(row.cells) if at not in placed]
        if not value:  # a number in another column is not this trait's
            return replace(row, cells=(name,))
        others.sort(key=lambda cell: not is_number(cell))  # so that a second value is noticed
        label = f"{name} ({link})" if any(map(str.isalpha, link)) else name
        return replace(row, cells=(label, value, *others))


def _part(row: Row, columns: slice) -> Row:
    return replace(row, cells=row.cells[columns])


def _tables(words: list[str], values: list[int]) -> list[slice]:
    """Where each of several tables lies. One starts after a gap, or else at its name."""
    starts = [0]
    for left, right in pairwise(values):
        between = range(left + 1, right)
        after_gap = [at + 1 for at in between if not words[at]]
        named = [at for at in between if words[at] in _ONLY_NAMES]
        starts.append([*after_gap, *named, max(left + 1, right - 1)][0])
    return [slice(start, end) for start, end in pairwise([*starts, None])]
