"""One row of cells to traits, with no help from headings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from cubilete.language.text import fold
from cubilete.model.errors import UserError
from cubilete.sheet_data.entries import Entry
from cubilete.sheet_data.lines import Line
from cubilete.sheet_data.reader import vocabulary
from cubilete.sheet_data.reader.phrases import (
    cut_note,
    first_word,
    is_number,
    labelled,
    read_phrase,
    unbullet,
    whole_number,
    with_formula,
)
from cubilete.sheet_data.reader.rows import Row

_PHRASE_END = re.compile(r"(?:,\s|;)(?![^()]*\))|\s[•●▪]\s|(?<=\d)\s·\s(?=\D+\d)")
_ENDS_IN_NUMBER = re.compile(r"[\s:=][-+]?\d+$")


def is_grid_row(cells: Sequence[str]) -> bool:
    """Whether some number has a cell of its own, after a name that holds no number."""
    filled = [cell for cell in cells if cell]
    return any(
        is_number(cell) and not is_number(label) and not _ENDS_IN_NUMBER.search(label)
        for label, cell in pairwise(filled)
    )


def read_row(row: Row, *, in_grid: bool) -> tuple[list[Entry], list[str]]:
    """The row's traits, and what was left over. `in_grid` says that other rows are a grid."""
    cells = [cell for cell in row.cells if re.search(r"\w", cell)]
    if is_grid_row(cells) or (in_grid and len(cells) > 1 and not _is_list(cells)):
        return _read_grid_row(row.line, cells)
    return _read_free_row(row, cells)


def _is_list(cells: list[str]) -> bool:
    """`Pelea 8, Esquiva 15` is a list of pairs even in a file that is otherwise a grid."""
    return all(cell[0].isalpha() and _ENDS_IN_NUMBER.search(cell) for cell in cells)


def _read_grid_row(line: Line, cells: list[str]) -> tuple[list[Entry], list[str]]:
    entries: list[Entry] = []
    left: list[str] = []
    at = 0
    while at < len(cells):
        label, value = cells[at], cells[at + 1] if at + 1 < len(cells) else ""
        entry = None if is_number(label) else labelled(line, label)
        found = _with_value(entry, value, cells[at + 2 : at + 3]) if entry else None
        if found:
            entries += found
        else:
            left.append(label)
        at += 2 if found else 1
    if entries and is_number(cells[0]) and not is_number(cells[-1]) and len(cells) % 2 == 0:
        raise UserError("reader.number_first")
    return entries, left


def _with_value(entry: Entry, value: str, following: list[str]) -> list[Entry] | None:
    number, _, bracket = value.partition(" (")
    if is_number(number):
        if any(map(is_number, following)) or re.match(r"[-+]?\d", bracket):
            raise UserError("reader.several_numbers")
        brackets = (*entry.brackets, bracket.removesuffix(")")) if bracket else entry.brackets
        return [replace(entry, number=whole_number(number), brackets=brackets)]
    if any(map(is_number, following)):
        return None  # what looked like a value is the next name
    return with_formula(entry, value.removeprefix("="), certain=value.startswith("="))


def _read_free_row(row: Row, cells: list[str]) -> tuple[list[Entry], list[str]]:
    if len(cells) > 1 and fold(unbullet(cells[0])).rstrip(":") in vocabulary.PROSE:
        return [], cells
    if row.line.text.startswith("#") and len(cells) == 1 and first_word(cells[0]):
        return [], cells
    entries: list[Entry] = []
    left: list[str] = []
    phrases = list(_phrases(row, cells))
    for at, phrase in enumerate(phrases):
        if is_number(phrase) and entries:
            raise UserError("reader.several_numbers")
        phrase, note = cut_note(phrase)
        found = (
            read_phrase(row.line, phrase, in_list=len(phrases) > 1)
            if re.search(r"\w", phrase)
            else []
        )
        entries += found or []
        left += [phrase] if found is None else []
        if note:
            return entries, [*left, note, *phrases[at + 1 :]]
    return entries, left


def _phrases(row: Row, cells: list[str]) -> Iterator[str]:
    pending = ""
    for cell in cells:
        if row.by_commas and cell[0].isdigit() and f"{pending[-8:]},{cell[0]}" in row.line.text:
            pending += f",{cell}"  # the comma was a decimal mark: "Agilidad 4,0"
            continue
        yield from filter(None, _PHRASE_END.split(pending))
        pending = cell
    yield from filter(None, _PHRASE_END.split(pending))
