"""Text to rows of cells, whatever separates them, without its markup."""

import csv
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise

from cubilete.features.sheets.reader.findings import Line, Rank
from cubilete.language.text import clean, plain_punctuation, visible
from cubilete.model.errors import UserError

MAX_CELLS = 200_000
MAX_ROWS = 20_000
MAX_CELL_LENGTH = 30_000
LIST = ", "
"""The separator of a line that is typed, whose commas may make a list or a sentence."""

_ANY_WORD = re.compile(r"\w")
_LINE_END = re.compile(r"\r{0,3}\n|[\r\x0b\x0c\x85\u2028\u2029]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*+m")  # as in Discord's "ansi" code blocks
_BOXES = {code: "|" if chr(code) in "│┃║" else " " for code in range(0x2500, 0x2580)}
_DECLARED = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE)
_LINK = re.compile(
    r"\[\[(?:[^\[\]|]*+\||(?:[^\[\]|/]*+/){2,}+)?([^\[\]|]++)\]\]"  # one slash may be a name's
    r"|\[([^\[\]]++)\]\((?:https?:|[/#.])[^()\s]*+\)"
)
_MARKDOWN = re.compile(
    r"\*\*+|__+|`+|\[/?(?:b|i|u|list|code|\*)\]|</?(?:b|i|u|em|strong|br ?/?)>", re.IGNORECASE
)
_EMPHASIS = re.compile(r"(?<![\w)*])([*_])([^\W_][^*_]*+)(?<=\S)\1(?![\w(])")
_AS_TEXT = re.compile(r"""^="(.*)"$|^'(?=[-+=@\d])(.*)$""")
_DOTS = re.compile(r"(?<![\d●•⬤★○◯☆])(?<!\d )([●•⬤★]{1,10}+)[○◯☆]{0,10}+(?= ?([^\W\d])?)")
_HEADING = re.compile(r"(#{1,6})(?!#)|(?:\*\*+|__|\[b\])[^*_\[]++(?:\*\*+|__|\[/b\]):?$")
# Bold words before a trait are its label: "**Habilidades** Trepar +4".
_BOLD_LABEL = re.compile(
    r"(\*\*++|__|\[b\]|(?<!\S)\*)([^\W\d_][^*_\[\d:]{0,60}?)\.?(?:\1|\[/b\]) (?=[*_\[]*+[^\W\d_])"
)
# A command's option has no line breaks, so a label after a value starts a line.
_LOST_BREAK = re.compile(
    r"(?:(?<=[\d)%])|(?<=[ I]I)|(?<=istancia|a cuerpo)|(?<=ranged| melee))"
    r"(?:[,;.] | (?![a-zñáéíóú]))(?!(?i:daño|damage|alcance|range|habilidad|skill):)"
    r"(?=\*{0,2}[^\W\d_][^\d:,;()=*+]{0,40}+\d{0,4}\*{0,2}:\*{0,2} ?[^\W\d_])(?![^()]{0,200}\))"
    r"| (?=#{2,6} )|[,;] (?=\w[\w ]{0,60}+=)(?![^()]{0,200}\))"
)


@dataclass(frozen=True, slots=True)
class Row:
    line: Line
    raw: tuple[str, ...]
    """The cells as they were written."""
    separator: str
    after_blank: bool = False
    level: int = 0
    """Of a markdown heading, or `Rank.BOLD` for a line that is all bold."""
    typed: str = ""
    """The tidy line, where its commas may be decimal marks."""
    cells: tuple[str, ...] = field(init=False)
    filled: tuple[str, ...] = field(init=False)
    """The cells that hold a letter or a digit."""

    def __post_init__(self) -> None:
        cells = tuple(map(_tidy, self.raw))
        filled = tuple(filter(_ANY_WORD.search, cells))
        object.__setattr__(self, "cells", self.raw if cells == self.raw else cells)
        object.__setattr__(self, "filled", self.cells if filled == cells else filled)

    def cell(self, at: int) -> str:
        return self.cells[at] if 0 <= at < len(self.cells) else ""

    @property
    def text(self) -> str:
        """A first cell with no number is the label of the others, as if it had a colon."""
        first, *others = self.filled or [""]
        if self.separator == LIST or not others or re.search(r"[\d=]|:.", first):
            return self.typed or "; ".join(self.filled)
        rest = "; ".join(others)
        return f"{first.rstrip(':')} {rest}" if rest[0] == "=" else f"{first.rstrip(':')}: {rest}"


def _tidy(cell: str) -> str:
    if not cell or (cell.isascii() and cell.isalnum()):
        return cell

    def count(dots: re.Match[str]) -> str:
        bullet = dots[2] and (len(dots[0]) == 1 or not dots.start())
        return dots[0] if bullet else f" {len(dots[1])}"

    text = _BOLD_LABEL.sub(r"\2: ", _LINK.sub(r"\1\2", plain_punctuation(clean(cell))))
    text = _EMPHASIS.sub(r"\2", _MARKDOWN.sub("", text))
    return " ".join(_DOTS.sub(count, _AS_TEXT.sub(r"\1\2", text)).split())


def split_rows(text: str) -> list[Row]:
    text = _COLOUR_CODE.sub("", text).translate(_BOXES).replace("&nbsp;", " ")
    if sum(map(text.count, ",;|\t")) + max(map(text.count, "\n\r")) > MAX_CELLS:
        raise UserError("reader.too_many_cells")
    lines = _LINE_END.split(text, MAX_CELLS)
    if declared := _DECLARED.match(visible(lines[0][:20])):
        lines[0] = ""
    records = list(islice(_records(lines), MAX_ROWS + 1))
    usual = declared[1] if declared else _usual_separator([record for _, record, _ in records])
    rows = list(islice(_rows(records, usual), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise UserError("reader.too_many_cells")
    return rows


def _rows(records: list[tuple[int, str, bool]], usual: str | None) -> Iterator[Row]:
    for number, record, after_blank in records:
        if len(record) > MAX_CELL_LENGTH:
            line = Line(number, clean(record[:200]), UserError("reader.line_too_long"))
            yield Row(line, (), LIST)
            continue
        celled = usual or re.search(r'[|\t]|(?:^|[,;])"', record)
        for at, part in enumerate([record] if celled else _LOST_BREAK.split(record)):
            yield _row(Line(number, clean(part)), part, usual, after_blank and not at)


def _row(line: Line, record: str, usual: str | None, after_blank: bool) -> Row:
    if usual in (None, "|"):  # a link may hold that separator
        record = _LINK.sub(r"\1\2", record)
    separator = usual or _separator(record)
    cells = _cells(record, separator)
    if len(cells) == 1 and cells[0] != record.strip():  # a whole row quoted as one cell
        record, separator = cells[0], _separator(cells[0])
        cells = _cells(record, separator)
    typed = ""
    if separator == ",":
        quoted = re.search(r'(?:^|,\s*)"', record)
        # A comma inside brackets separates nothing: "Idiomas (inglés, francés) 4".
        cells = cells if quoted else re.split(r",(?![^()]{0,200}\))", record)
        typed = "" if quoted else _tidy(record).strip(", ")
        separator = LIST if ", " in _unquoted(record) or len(cells) == 1 else ","
    heading = _HEADING.match(line.text)
    level = (len(heading[1]) if heading[1] else Rank.BOLD) if heading else 0
    # A roster has the same few numbers all over.
    raw = tuple(sys.intern(cell) if cell.isdecimal() else cell for cell in cells)
    return Row(line, raw, separator, after_blank, level, typed)


def _cells(record: str, separator: str) -> list[str]:
    rows = csv.reader(record.splitlines(True), delimiter=separator, skipinitialspace=True)
    return [cell for row in rows for cell in row]


def _records(lines: list[str]) -> Iterator[tuple[int, str, bool]]:
    """The lines that hold something, joined where a quoted cell runs over several.

    Each comes with its number, and whether a blank line or a rule is above it.
    """
    at, after_blank = 0, False
    odd = [number for number, line in enumerate(lines) if line.count('"') % 2]
    closing = dict(pairwise(odd))
    while at < len(lines):
        start = at
        opens = at in closing and lines[at].replace('""', "").rpartition('"')[0][-1:] in ",;|\t"
        if opens and re.search(r'"([,;|\t]|$)', lines[closing[at]]):
            at = closing[at]
        record = visible("\n".join(lines[start : at + 1])[: MAX_CELL_LENGTH + 1])
        at += 1
        if re.search(r"[^\W_]", record):
            yield (
                start + 1,
                record.replace('"', "") if record.count('"') % 2 else record,
                after_blank,
            )
            after_blank = False
        else:
            after_blank |= not ("|" in record and "-" in record)  # under a markdown table's heading


def _unquoted(record: str) -> str:
    return re.sub(r'"[^"]*+"|\([^()]*+\)', "x", record)


def _usual_separator(records: list[str]) -> str | None:
    """The separator that every line has equally often, as in a spreadsheet's export."""
    lines = [re.sub(r'"[^"]*+"', "", record) for record in records]
    for separator in "\t;|,":
        counts = {line.count(separator) for line in lines}
        typed = separator == "," and ", " in lines[0] if lines else True
        if len(lines) > 1 and len(counts) == 1 and counts != {0} and not typed:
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
