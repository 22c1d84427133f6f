"""Text to rows of cells, whatever separates them."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from cubilete.language.text import clean, plain_punctuation, visible
from cubilete.model.errors import UserError
from cubilete.sheet_data.lines import Line

MAX_CELLS = 200_000
_MAX_CELL_LENGTH = 20_000
_LINE_END = re.compile(r"\r*\n|[\r\x0b\x0c\x85\u2028\u2029]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")  # as in Discord's "ansi" code blocks
_DECLARED = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE)
_MARKDOWN = re.compile(r"\*\*+|__+|`+|\[/?(?:b|i|u|list|code|\*)\]", re.IGNORECASE)
_EMPHASIS = re.compile(r"(?<![\w)*])([*_])([^\W_][^*_]*?)(?<=\S)\1(?![\w(])")
_AS_TEXT = re.compile(r"""^="(.*)"$|^'(?=[-+=@\d])(.*)$""")


@dataclass(frozen=True, slots=True)
class Row:
    line: Line
    cells: tuple[str, ...]
    by_commas: bool = False
    """Commas made these cells, so they may be a list, a sentence or the halves of a decimal."""


def tidy_cell(cell: str) -> str:
    text = _MARKDOWN.sub("", plain_punctuation(clean(cell)))
    return _AS_TEXT.sub(r"\1\2", _EMPHASIS.sub(r"\2", text)).strip()


def split_rows(text: str) -> list[Row]:
    lines = _LINE_END.split(visible(_COLOUR_CODE.sub("", text)))
    if len(lines) + sum(map(text.count, ",;|\t")) > MAX_CELLS:
        raise UserError("reader.too_many_cells")
    if declared := _DECLARED.match(lines[0]):
        lines[0] = ""
    records = list(_records(lines))
    usual = declared[1] if declared else _usual_separator([record for _, record in records])
    rows = []
    for number, record in records:
        line = Line(number, clean(record))
        if len(record) > _MAX_CELL_LENGTH:
            raise line.error(UserError("reader.line_too_long"))
        separator = usual or _separator(record)
        [cells] = csv.reader([record], delimiter=separator, skipinitialspace=True)
        if len(cells) == 1 and cells[0] != record.strip():  # a whole row quoted as one cell
            separator = _separator(cells[0])
            [cells] = csv.reader([cells[0]], delimiter=separator)
        if separator == ",":
            cells = list(_rejoin_brackets(cells))
        rows.append(Row(line, tuple(map(tidy_cell, cells)), separator == ","))
    return rows


def _records(lines: list[str]) -> Iterator[tuple[int, str]]:
    """The lines that hold something, joined where a quoted cell runs over several."""
    at = 0
    while at < len(lines):
        start = at
        if lines[at].count('"') % 2 and re.search(r'(^|[,;|\t])"[^"]*(""[^"]*)*$', lines[at]):
            closing = (
                n for n in range(at + 1, min(at + 50, len(lines))) if lines[n].count('"') % 2
            )
            end = next(closing, at)
            at = end if re.search(r'"([,;|\t]|$)', lines[end]) else at
        record = " ".join(lines[start : at + 1])
        at += 1
        if re.search(r"\w", record):
            yield start + 1, record if record.count('"') % 2 == 0 else record.replace('"', "")


def _unquoted(record: str) -> str:
    return re.sub(r'"[^"]*"|\([^()]*\)', "x", record)


def _usual_separator(records: list[str]) -> str | None:
    """The separator that every line has equally often, as in a spreadsheet's export."""
    lines = list(map(_unquoted, records))
    for separator in "\t;|,":
        counts = {line.count(separator) for line in lines}
        if len(lines) > 2 and len(counts) == 1 and counts != {0}:
            return separator
    return None


def _separator(record: str) -> str:
    """Chosen for one line, because a forum post mixes them."""
    unquoted = _unquoted(record)
    if "|" in unquoted:
        return "|"
    if re.search(r"[,;]\t", unquoted) is None and "\t" in unquoted.strip():
        return "\t"
    return ";" if ";" in unquoted else "\t" if "\t" in unquoted and "," not in unquoted else ","


def _rejoin_brackets(cells: Iterable[str]) -> Iterator[str]:
    """A comma inside brackets separates nothing: `Idiomas (inglés, francés) 4`."""
    pending: list[str] = []
    depth = 0
    for cell in cells:
        pending.append(cell)
        depth += cell.count("(") - cell.count(")")
        if depth <= 0:
            yield ", ".join(pending)
            pending, depth = [], 0
    yield from pending
