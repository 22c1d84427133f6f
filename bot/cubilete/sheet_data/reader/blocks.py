"""Going down the rows, and keeping track of the title, section and table that each is under."""

import re
from dataclasses import dataclass, field, replace
from enum import IntEnum

from cubilete.language.text import fold
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.sheet_data.lines import Line, skipping
from cubilete.sheet_data.reader import arms, vocabulary
from cubilete.sheet_data.reader.cells import is_grid_row, read_grid_row
from cubilete.sheet_data.reader.labels import Kind, before_first_trait, split_label
from cubilete.sheet_data.reader.naming import could_be_character, first_word, is_known, unbullet
from cubilete.sheet_data.reader.phrases import pairs_in, read_list, split_list
from cubilete.sheet_data.reader.reading import Found
from cubilete.sheet_data.reader.rows import BOLD, LIST, Row
from cubilete.sheet_data.reader.tables import Table, table_under

_NAME_LINE = re.compile(
    rf"(?:(?:nombre del personaje|character name|{'|'.join(vocabulary.CHARACTER)})\s*[:=]"
    r"|(?:ficha|hoja) de (?!personaje))\s*([^\W\d].*|[\"'].+)",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"[^\d:=]{1,60} \d{1,3}")


class Rank(IntEnum):
    """How surely a title names a character. Markdown's headings are 1 to 6, and bold is 7."""

    NAME_LINE = 0
    CAPITALS = BOLD + 1
    PLAIN = BOLD + 2
    LABEL = BOLD + 3
    UNTITLED = BOLD + 4


@dataclass(slots=True)
class Block:
    """What stands under one title, down to the next or to a blank line."""

    rank: int = Rank.UNTITLED
    found: Found = field(default_factory=Found)
    foreign: Line | None = None
    """Its one line, if that must be skipped unless the label is a character's name."""


@dataclass(slots=True)
class _Aside:
    """A section whose lines are not traits."""

    rank: int
    weapons: bool
    ranged: bool
    empty: bool = True


def read_blocks(rows: list[Row]) -> list[Block]:
    walker = _Walker(_numbered_titles(rows))
    for row in rows:
        walker.read(row)
    return walker.blocks


def _numbered_titles(rows: list[Row]) -> set[str]:
    """`Guardia 1` is no trait when `Guardia 2` comes some lines later."""
    lines = {row.typed: at for at, row in enumerate(rows) if _NUMBERED.fullmatch(row.typed)}
    stems = {
        text[:-2]
        for text, at in lines.items()
        if text.endswith(" 1")
        and lines.get(f"{text[:-1]}2", 0) > at + 1
        and not is_known(text[:-2])
    }
    return {text for text in lines if text.rpartition(" ")[0] in stems}


class _Walker:
    def __init__(self, numbered_titles: set[str]) -> None:
        self.numbered_titles = numbered_titles
        self.named = False
        self.blocks = [Block()]
        self.aside: _Aside | None = None
        self.table: Table | None = None

    @property
    def found(self) -> Found:
        return self.blocks[-1].found

    def read(self, row: Row) -> None:
        if row.after_blank:
            self._pause()
        if row.line.cause or not row.filled:
            self.found.skipped.append(row.line)
        elif not (self._table_heading(row) or self._name_line(row) or self._heading(row)):
            with skipping(row.line, self.found.skipped):
                self._content(row)

    def _pause(self) -> None:
        if self.found.entries:
            self.blocks.append(Block())
        if self.aside and not self.aside.empty and self.aside.rank >= BOLD:
            self.aside = None
        if self.table and self.table.ends_at_blank:
            self.table = None

    def _start(self, rank: int, name: str, line: Line) -> None:
        self.blocks.append(Block(rank, Found(name, title=line)))
        self.aside = None

    def _table_heading(self, row: Row) -> bool:
        table = table_under(row, among_weapons=bool(self.aside and self.aside.weapons))
        if table is None or (self.table and not table.recognised and self.table.holds(row)):
            return False
        if not (table.recognised or self.named) and _NAME_LINE.match(row.labelled_text):
            return False
        self.table = table
        if table.recognised:
            self.aside = None
        if not table.used:
            self.found.skipped.append(row.line)
        return True

    def _name_line(self, row: Row) -> bool:
        named = _NAME_LINE.fullmatch(unbullet(row.labelled_text))
        if named is None:
            return False
        first = split_list(named[1])[0] if re.search(r"[,;\d]", named[1]) else named[1]
        name = before_first_trait(first)[0]
        if not name or len(name) > limits.NAME_LENGTH or re.search(r"^\W*$|\d \D+\d", name):
            return False
        rest = named[1].removeprefix(name).strip(" ,;.")
        self.named = True
        self._start(Rank.NAME_LINE, name, Line(row.line.number, name) if rest else row.line)
        if rest and row.separator != LIST and len(row.filled) > 2:
            self._loose(replace(row, line=Line(row.line.number, rest), cells=row.filled[2:]))
        elif rest:
            read_list(Line(row.line.number, rest), rest, self.found)
        return True

    def _heading(self, row: Row) -> bool:
        text = unbullet(row.text).rstrip(":")
        numbers = text not in self.numbered_titles and re.search(
            r"\d", re.sub(r"\([^()]*\)", "", text)
        )
        if not text or (numbers and not (0 < row.level < BOLD and not before_first_trait(text)[1])):
            return False
        if not row.level and (
            len(row.filled) > 1 or ":" in text or "=" in text or re.search(r"\([-+]?\d", text)
        ):
            return False
        rank = row.level or (Rank.CAPITALS if text.isupper() else Rank.PLAIN)
        announced = bool(row.level) or row.text.endswith(":") or text.isupper()
        if aside := _aside_under(text, rank, announced=announced):
            self.aside, self.table = aside, None
            self.found.skipped += [] if aside.weapons else [row.line]
            return True
        if first_word(text) in vocabulary.GROUP and (announced or fold(text) in vocabulary.GROUP):
            self.aside = None
        elif self.aside and (rank > self.aside.rank or not announced):
            return False
        elif self._is_title(row, text):
            self._start(rank, text.rstrip("."), row.line)
            return True
        elif announced:
            self.aside = None
        self.found.skipped.append(row.line)
        return True

    def _is_title(self, row: Row, text: str) -> bool:
        if row.level:
            return could_be_character(text, marked=True)
        # Otherwise it is the title's description, a bullet, or a trait with no value.
        alone = row.after_blank or self.blocks[-1].rank == Rank.UNTITLED or self.found.entries
        in_table = self.table is not None and len(row.cells) > 1
        return (
            bool(alone) and not in_table and row.text.startswith(text) and could_be_character(text)
        )

    def _content(self, row: Row) -> None:
        if self.table and self.table.holds(row):
            self.table.read(row, self.found)
            return
        if self.aside and _is_plainly_a_trait(row):
            self.aside = None
        if self.aside is None:
            self._loose(row)
            return
        self.aside.empty = False
        if self.aside.weapons and len(row.text) <= limits.PASTE_LENGTH:
            arms.read_weapon_list(row.line, row.labelled_text, self.found, ranged=self.aside.ranged)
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


def _aside_under(heading: str, rank: int, *, announced: bool) -> _Aside | None:
    """A plain `Historia` may be a skill with no value, and `Jugador:` an empty field."""
    whole = fold(heading)
    word = first_word(heading) if announced else whole
    weapons = word in vocabulary.WEAPONS
    prose = word in vocabulary.PROSE and word not in vocabulary.FIELD
    if not (
        weapons
        or word in vocabulary.GEAR
        or (prose and (announced or word not in vocabulary.SKILLS_TOO))
    ):
        return None
    return _Aside(rank, weapons, ranged=bool(re.search("distancia|fuego|ranged", whole)))


def _is_plainly_a_trait(row: Row) -> bool:
    """Such a line ends a list of weapons or notes, where no blank line has."""
    if not row.line.text[0].isalpha() or len(row.text) > limits.PASTE_LENGTH:
        return False
    label, colon, _ = row.labelled_text.partition(":")
    if colon and fold(label) in vocabulary.GROUP:
        return True
    name, number = [*pairs_in(row.labelled_text), ("", "")][0]
    whole = re.match(rf"{re.escape(name)}\W+{re.escape(number)}(?! [a-z])", row.labelled_text)
    return (
        is_known(name)
        and fold(name) not in vocabulary.FIGURES
        and number[0].isdigit()
        and bool(whole)
    )
