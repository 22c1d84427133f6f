"""A table whose headings say which column is which, such as our own CSV."""

from dataclasses import dataclass, replace

from cubilete.sheets.reader import vocabulary
from cubilete.sheets.reader.phrases import is_number, whole_number
from cubilete.sheets.reader.rows import Row
from cubilete.sheets.sheet import Counter
from cubilete.text import fold


@dataclass(frozen=True, slots=True)
class Columns:
    roles: dict[str, int]
    numbering: frozenset[int]

    @classmethod
    def from_heading(cls, row: Row) -> "Columns | None":
        """None unless the row is a heading. Two tables side by side give columns with no roles."""
        words = [fold(cell).rstrip(":.") for cell in row.cells]
        values = [at for at, word in enumerate(words) if word in vocabulary.VALUE_COLUMN]
        names = [at for at, word in enumerate(words) if word in vocabulary.NAME_COLUMN]
        if not values or not names or any(map(is_number, words)):
            return None
        if len(values) > 1:
            return cls({}, frozenset())
        links = [at for at, word in enumerate(words) if word in vocabulary.LINK_COLUMN]
        name = next((at for at in names if at not in links), names[0])
        roles = {"name": name, "value": values[0]}
        if others := [at for at in links if at != name]:
            roles["link"] = others[0]
        roles |= {w: at for at, w in enumerate(words) if w in ("formula", "counter", "maximum")}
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

    def arrange(self, row: Row) -> Row:
        """The row as name, value, and then whatever else it holds."""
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
