"""Tables with a heading: of traits, of weapons, or of things that are neither."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from cubilete.features.sheets.reader import vocabulary
from cubilete.features.sheets.reader.arms import described, is_damage
from cubilete.features.sheets.reader.findings import Found, Guide, skipping
from cubilete.features.sheets.reader.lists import read_named
from cubilete.features.sheets.reader.numbers import is_value, which_column
from cubilete.features.sheets.reader.phrases import pairs_in
from cubilete.features.sheets.reader.rows import LIST, Row
from cubilete.language.text import fold

_INDEX = re.compile(r"#|no?|num|index|(?:.*[_ ])?id|id[_ ].*")
_TITLES = (
    vocabulary.SECTION
    | vocabulary.CHARACTER
    | vocabulary.VALUE
    | vocabulary.FIGURES
    | vocabulary.THINGS
)
_REACH = dict.fromkeys(("si", "yes", "x", "true"), "ranged") | {"no": "melee", "false": "melee"}


def titles(heading: Row) -> list[str]:
    """Its cells in their folded form. That of a column which only numbers the rows is empty."""
    words = (fold(cell).rstrip(":.") for cell in heading.cells)
    return ["" if _INDEX.fullmatch(word) else word for word in words]


def is_titled(row: Row) -> bool:
    return len(_TITLES.intersection(titles(row))) > 1


def number_columns(heading: Row, body: list[Row]) -> list[int]:
    columns: set[int] = set()
    for row in body:
        cells = enumerate(row.cells[: len(heading.cells)])
        columns.update(at for at, cell in cells if at not in columns and is_value(cell))
    return sorted(columns)


def is_about_things(heading: Row) -> bool:
    """As `Arma | Daño`, `Objeto | Valor` and `Nombre | Peso | Precio` are."""
    words = list(filter(None, titles(heading))) or [""]
    figures = len(vocabulary.FIGURES.intersection(words))
    plain = words[0] not in vocabulary.SECTION and vocabulary.FAMILIAR.isdisjoint(words)
    return words[0] in vocabulary.THINGS or (
        plain and figures > 0 and 2 * figures >= len(words) - 1
    )


def _is_heading(row: Row) -> bool:
    if re.search(r"[\d=]", row.line.text) or not any(a and b for a, b in pairwise(row.cells)):
        return False
    likely = len(row.filled) > 2 or not _TITLES.isdisjoint(titles(row))
    return is_titled(row) if row.separator == LIST else likely


def body_under(rows: list[Row], at: int) -> list[Row]:
    """The rows of the table that this one heads, if it heads one."""
    heading, body = rows[at], list[Row]()
    for row in map(rows.__getitem__, range(at + 1, len(rows) if _is_heading(heading) else 0)):
        alike = row.separator[0] == heading.separator[0] and len(row.cells) > 1
        is_list = all(any(pairs_in(cell[:80])) for cell in row.filled)
        paused = row.after_blank and bool(body) and not any(map(is_damage, row.cells))
        another = _is_heading(row) and (paused or not body or is_titled(row))
        if not alike or is_list or another or (paused and is_about_things(heading)):
            break
        body.append(row)
    return body


def read_table(heading: Row, body: list[Row], found: Found, guide: Guide, *, armed: bool) -> None:
    """`armed` says that it is under a weapons heading."""
    words, things = titles(heading), is_about_things(heading)
    names = [at for at, word in enumerate(words) if word in vocabulary.WEAPONS]
    if armed or bool(names) + things + bool(vocabulary.DAMAGE & set(words)) > 1:
        names += [at for at, word in enumerate(words) if word] or [0]
        for row in body:
            with skipping(row.line, found.skipped):
                _read_weapon(heading, row, names[0], found)
    elif things or (vocabulary.CHARACTER & set(words) and not vocabulary.VALUE & set(words)):
        found.skipped += [row.line.as_note() if things else row.line for row in (heading, *body)]
    else:
        found.skipped += [] if _TITLES.issuperset(filter(None, words)) else [heading.line.as_note()]
        for columns in _side_by_side(words, number_columns(heading, body)):
            _read_traits(heading, body, columns, found, guide)


def _read_weapon(heading: Row, row: Row, names: int, found: Found) -> None:
    parts = []
    for at, cell in enumerate(row.cells):
        title = heading.cell(at).rstrip(":")
        if fold(title).endswith(("distancia", "ranged")) and fold(cell) in _REACH:
            parts.append(_REACH[fold(cell)])
        elif at != names and cell.strip("-?"):
            parts.append(f"{title}: {cell}".removeprefix(": "))
    if not row.cell(names) or vocabulary.is_furniture(row.cell(names)):
        found.skip(row.line)
    else:
        found.weapons.append(described(row.line, row.cell(names), parts, heading.line.number))


@dataclass
class _Columns:
    name: int = -1
    link: int = -1
    numbers: list[int] = field(default_factory=list)
    others: list[int] = field(default_factory=list)


def _side_by_side(words: list[str], numbers: list[int]) -> list[_Columns]:
    """Another table begins at each column of words that has numbers before and after it."""
    tables, numeric = [_Columns()], set(numbers)
    for at, (word, following) in enumerate(pairwise([*words, ""])):
        last = tables[-1]
        names_more = bool(last.numbers) and following in vocabulary.VALUE
        if at in numeric:
            last.numbers += [at] if word or last.name >= 0 else []
        elif word in vocabulary.LINK and last.link < 0 <= last.name and not names_more:
            last.link = at
        elif last.name < 0 and (word or at + 1 in numeric):
            last.name = at
        elif word and last.numbers and at < numbers[-1]:
            tables.append(_Columns(at))
        elif words[last.name] in vocabulary.LINK and word in vocabulary.SECTION:
            last.name, last.link = at, last.name
        else:
            last.others.append(at)
    return tables


def _read_traits(heading: Row, body: list[Row], own: _Columns, found: Found, guide: Guide) -> None:
    words = titles(heading)
    values = [at for at in own.numbers if words[at] in vocabulary.VALUE]
    if len(values) != 1 or any(words[at] in ("total", "") for at in own.numbers):
        values = own.numbers or own.others[:1] or [-1]
    labels = {at: heading.cell(at) or str(at + 1) for at in values}
    value = which_column(guide, "|".join(labels.values()), body[0].line.text, labels)
    link = -1 if words[value] == "total" else own.link  # a total includes the attribute
    columns = sorted({own.name, own.link, *own.numbers, *own.others})
    for row in body:
        line = row.line.part(" ".join(filter(None, map(row.cell, columns))))
        name, cell, before = row.cell(own.name), row.cell(value), found.size
        if any(map(str.isalpha, row.cell(link))) and is_value(cell):
            cell += f" ({row.cell(link)})"
        if name and cell:
            read_named(line, name, [cell], found, guide)
        elif line.text:
            found.skip(line)
        rest = [row.cell(at) for at in columns if at not in (own.name, value, link)]
        if found.size > before and any([*rest, *row.cells[len(words) :]]):
            found.skipped.append(row.line.as_note())
