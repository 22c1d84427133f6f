"""Text to rows of cells, whatever separates them."""

import csv
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from cubilete.features.sheets.reader import vocabulary
from cubilete.features.sheets.reader.lines import Line
from cubilete.features.sheets.reader.naming import first_word
from cubilete.features.sheets.reader.numbers import as_digits
from cubilete.language.text import clean, plain_punctuation, visible
from cubilete.model.errors import UserError

T = TypeVar("T")
MAX_CELLS = 200_000
MAX_ROWS = 20_000
MAX_CELL_LENGTH = 20_000
LIST = ", "
"""The separator of a line that is typed, whose commas may make a list or a sentence."""
BOLD = 7

_AFTER_NOTES = vocabulary.CHARACTER | vocabulary.SECTION | vocabulary.WEAPONS | {""}

_ANY_WORD = re.compile(r"\w")
_LINE_END = re.compile(r"\r{0,3}\n|[\r\x0b\x0c\x85\u2028\u2029]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*+m")  # as in Discord's "ansi" code blocks
_DECLARED = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE)
_LINK = re.compile(
    r"\[\[(?:[^\[\]|]*+\|)?([^\[\]|]++)\]\]|\[([^\[\]]++)\]\((?:https?:|[/#.])[^()\s]*+\)"
)
_MARKDOWN = re.compile(
    r"\*\*+|__+|`+|\[/?(?:b|i|u|list|code|\*)\]|</?(?:b|i|u|em|strong|br ?/?)>", re.IGNORECASE
)
_EMPHASIS = re.compile(r"(?<![\w)*])([*_])([^\W_][^*_]*+)(?<=\S)\1(?![\w(])")
_AS_TEXT = re.compile(r"""^="(.*)"$|^'(?=[-+=@\d])(.*)$""")
_HEADING = re.compile(r"(#{1,6})(?!#)|(?:\*\*+|__|\[b\])[^*_\[]++(?:\*\*+|__|\[/b\]):?$")
# Bold words before a trait are its label: "**Habilidades** Trepar +4".
_BOLD_LABEL = re.compile(
    r"(\*\*++|__|\[b\]|(?<!\S)\*)([^\W\d_][^*_\[\d:]{0,60}?)\.?(?:\1|\[/b\]) (?=[*_\[]*+[^\W\d_])"
)
# Older clients turn a paste's line breaks into spaces, so a label after a value starts a line.
_LOST_BREAK = re.compile(
    r"(?:(?<=[\d)%])|(?<=[ ]I)|(?<=II)|(?<=distancia)|(?<=ranged))(?:[,;.] |[ ](?![a-zñáéíóú]))"
    r"(?=\*{0,2}([^\W\d_][^\d:,;()=*+]{0,40}+)(?:\d{1,4})?\*{0,2}:\*{0,2} ?[^\W\d_])| (?=#{2,6} )"
    r"|[,;] (?=(\w[\w ]{0,60}+)=)"
)


@dataclass(frozen=True, slots=True)
class Row:
    line: Line
    cells: tuple[str, ...]
    separator: str
    after_blank: bool = False
    level: int = 0
    """Of a markdown heading, or `BOLD` for a line that is all bold."""
    typed: str = ""
    """The tidy line, where its commas may be decimal marks."""
    filled: tuple[str, ...] = field(init=False)
    """The cells that hold a letter or a digit."""

    def __post_init__(self) -> None:
        filled = tuple(filter(_ANY_WORD.search, self.cells))
        object.__setattr__(self, "filled", self.cells if filled == self.cells else filled)

    def cell(self, at: int) -> str:
        return self.cells[at] if at < len(self.cells) else ""

    @property
    def text(self) -> str:
        return self.typed or "; ".join(self.filled)

    @property
    def labelled_text(self) -> str:
        """A first cell with no number is the label of the others, as if it had a colon."""
        first, *others = self.filled or [""]
        if self.separator == LIST or not others or re.search(r"[\d=]|:.", first):
            return self.text
        rest = "; ".join(others)
        return f"{first.rstrip(':')} {rest}" if rest[0] == "=" else f"{first.rstrip(':')}: {rest}"


def tidy_cell(cell: str) -> str:
    if not cell or (cell.isascii() and cell.isalnum()):
        return sys.intern(cell)  # a roster has the same few numbers all over
    text = _MARKDOWN.sub("", plain_punctuation(clean(cell)))
    return as_digits(_AS_TEXT.sub(r"\1\2", _EMPHASIS.sub(r"\2", text)))


def split_rows(text: str) -> list[Row]:
    if sum(map(text.count, ",;|\t")) + max(map(text.count, "\n\r")) > MAX_CELLS:
        raise UserError("reader.too_many_cells")
    lines = _LINE_END.split(_COLOUR_CODE.sub("", text), MAX_CELLS)
    if declared := _DECLARED.match(visible(lines[0][:20])):
        lines[0] = ""
    records = limited(_records(lines))
    usual = declared[1] if declared else _usual_separator([record for _, record, _ in records])
    return limited(_rows(records, usual))


def limited(rows: Iterable[T]) -> list[T]:
    first = list(islice(rows, MAX_ROWS + 1))
    if len(first) > MAX_ROWS:
        raise UserError("reader.too_many_cells")
    return first


def _rows(records: list[tuple[int, str, bool]], usual: str | None) -> Iterator[Row]:
    for number, record, after_blank in records:
        if len(record) > MAX_CELL_LENGTH:
            line = Line(number, clean(record[:200]), UserError("reader.line_too_long"))
            yield Row(line, (), LIST)
            continue
        for at, part in enumerate(_with_breaks(record)):
            yield _row(Line(number, clean(part)), part, usual, after_blank and not at)


def _row(line: Line, record: str, usual: str | None, after_blank: bool) -> Row:
    record = _BOLD_LABEL.sub(r"\2: ", _LINK.sub(r"\1\2", record))
    separator = usual or _separator(record)
    [cells] = csv.reader([record], delimiter=separator, skipinitialspace=True)
    if len(cells) == 1 and cells[0] != record.strip():  # a whole row quoted as one cell
        record, separator = cells[0], _separator(cells[0])
        [cells] = csv.reader([record], delimiter=separator)
    typed = ""
    if separator == ",":
        cells = list(_rejoin_brackets(cells))
        quoted = re.search(r'(?:^|,\s*)"', record)
        typed = "" if quoted else tidy_cell(record).strip(", ")
        separator = LIST if ", " in _unquoted(record) or len(cells) == 1 else ","
    heading = _HEADING.match(line.text)
    level = (len(heading[1]) if heading[1] else BOLD) if heading else 0
    return Row(line, tuple(map(tidy_cell, cells)), separator, after_blank, level, typed)


def _with_breaks(record: str) -> Iterator[str]:
    start = 0
    if re.search(r'[|\t]|(?:^|[,;])"', record) is None:
        for found in _LOST_BREAK.finditer(record):
            word, before = first_word(found[1] or found[2] or ""), record[start : found.start()]
            inside = (
                before.count("(") > before.count(")")
                or word in vocabulary.FIGURES - vocabulary.PROSE
            )
            noted = first_word(before) in vocabulary.PROSE and word not in _AFTER_NOTES
            if not (inside or noted):
                yield before
                start = found.end()
    yield record[start:]


def _records(lines: list[str]) -> Iterator[tuple[int, str, bool]]:
    """The lines that hold something, joined where a quoted cell runs over several.

    Each comes with its number, and whether a blank line or a rule is above it.
    """
    at, after_blank = 0, False
    odd = [line.count('"') % 2 for line in lines]
    while at < len(lines):
        start = at
        if odd[at] and _opens_a_cell(lines[at]):
            end = next((n for n in range(at + 1, min(at + 50, len(lines))) if odd[n]), at)
            at = end if re.search(r'"([,;|\t]|$)', lines[end]) else at
        record = visible(" ".join(lines[start : at + 1])[: MAX_CELL_LENGTH + 1])
        at += 1
        if re.search(r"[^\W_]", record):
            yield (
                start + 1,
                record if record.count('"') % 2 == 0 else record.replace('"', ""),
                after_blank,
            )
            after_blank = False
        else:
            after_blank |= not ("|" in record and "-" in record)  # under a markdown table's heading


def _opens_a_cell(line: str) -> bool:
    before = line.replace('""', "").rpartition('"')[0]
    return before[-1:] in ("", ",", ";", "|", "\t")


def _unquoted(record: str) -> str:
    return re.sub(r'"[^"]*+"|\([^()]*+\)', "x", record)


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
