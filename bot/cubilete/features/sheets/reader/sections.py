"""Going down a sheet's rows, and reading each by the title and the heading that it is under."""

import re

from cubilete.features.sheets.reader import tables, vocabulary
from cubilete.features.sheets.reader.arms import read_weapon, read_weapons
from cubilete.features.sheets.reader.findings import Found, Guide, Line, Rank, skipping
from cubilete.features.sheets.reader.lists import read_cells, read_list, split_label
from cubilete.features.sheets.reader.phrases import pairs_in, split_list, unbullet
from cubilete.features.sheets.reader.rows import Row
from cubilete.features.sheets.reader.vocabulary import first_word
from cubilete.language.text import fold
from cubilete.model import limits
from cubilete.model.errors import UserError

_LABELS = "|".join(["nombre del personaje", "character name", *sorted(vocabulary.CHARACTER)])
_NAME_LINE = re.compile(
    rf"(?:(?:^|[;:] )(?:{_LABELS}) ?[:=;]+|^(?:ficha|hoja) de (?!personaje)) ?"
    r"""((?:[^\W\d]|["'])(?:(?! \w+ ?[:=]|, \D+\d)[^;:=])*+)""",
    re.IGNORECASE,
)
_LONGEST_TITLE = 5
_MOST_ITEMS = 50_000  # each costs several times what a roster's cell does


def read_sections(rows: list[Row], guide: Guide) -> list[Found]:
    """What stands under each title, or after each label that may be someone's name."""
    if sum(len(row.filled) + len(re.findall(r"\d+", row.line.text)) for row in rows) > _MOST_ITEMS:
        raise UserError("reader.too_many_cells")
    walker, at = _Walker(guide, {row.typed for row in rows}), 0
    while at < len(rows):
        at += walker.read(rows, at)
    return walker.sections


class _Walker:
    def __init__(self, guide: Guide, typed: set[str]) -> None:
        self.guide = guide
        self.groups = {
            text[:-2] for text in typed if text[-2:] == " 1" and f"{text[:-1]}2" in typed
        }
        """`Guardia 1` is a title and no trait where there is also a `Guardia 2`."""
        self.sections = [Found()]
        self.aside: Row | None = None
        """The heading of the weapons or notes that we are among."""
        self.begun = False
        """Some trait has been read that has no label."""

    @property
    def found(self) -> Found:
        return self.sections[-1]

    @property
    def armed(self) -> bool:
        return self.aside is not None and first_word(self.aside.text) in vocabulary.WEAPONS

    def read(self, rows: list[Row], at: int) -> int:
        """Returns how many rows it took."""
        row = rows[at]
        if self.aside and self._ends_aside(row, self.aside, first=rows[at - 1] is self.aside):
            self.aside = None
        body = tables.body_under(rows, at) if self.armed or not self.aside else []
        with skipping(row.line, self.found.skipped):
            if row.line.cause or not 0 < len(row.text) <= limits.PASTE_LENGTH:
                self.found.skip(row.line)
            elif not (body and (self.begun or tables.is_titled(row))) and self._name_line(row):
                return 1
            elif body:
                tables.read_table(row, body, self.found, self.guide, armed=self.armed)
            elif not self._heading(row):
                self._content(row)
        self.begun |= bool(self.found.entries)
        return 1 + len(body)

    def _start(self, rank: int, name: str, line: Line) -> None:
        self.sections.append(Found(name, line, rank))
        self.aside = None

    def _ends_aside(self, row: Row, aside: Row, *, first: bool) -> bool:
        """Under a markdown heading a blank line does not, but a familiar trait always does."""
        if row.after_blank and not first and not 0 < aside.level < Rank.BOLD:
            return True
        label = re.match(r"[|* ]*(\w+)[*:=;,| ]+(\d+(?!\d| [a-z]))?", row.line.text)
        listed = label and ":" in label[0] and fold(label[1]) in vocabulary.SECTION
        return bool(listed or (label and label[2] and self.guide.knows(label[1])))

    def _name_line(self, row: Row) -> bool:
        text = unbullet(row.text)
        if (named := _NAME_LINE.search(text)) is None:
            return False
        name = (split_label(named[1], self.guide, least=1) or named.groups())[0].strip(" ,.")
        if len(name) > limits.NAME_LENGTH or re.search(r"^\W*$|\d \D+\d", name):
            return False
        parts = (text[: named.start()], text[named.start(1) + len(name) :])
        rest = "; ".join(filter(None, (part.strip(" ,;.") for part in parts)))
        self._start(Rank.NAME_LINE, name, row.line.part(name) if rest else row.line)
        if rest:
            self._content(Row(row.line.part(rest), tuple(rest.split("; ")), "|"))
        return True

    def _heading(self, row: Row) -> bool:
        if vocabulary.SECTION.issuperset(map(fold, row.filled)):
            self.aside = None
            return True
        text, aside = unbullet(row.text).rstrip(":"), self.aside
        marked = 0 < row.level < Rank.BOLD or text.rpartition(" ")[0] in self.groups
        valued = r"\d\D+\d|[:=] ?\d" if marked else r"[\d:=,;]|\([^()]*\bI"
        if re.search(valued, text) or split_label(text, self.guide, least=1):
            return False
        plain = Rank.COLON if row.text.endswith(":") else Rank.PLAIN
        rank = row.level or (Rank.CAPITALS if text.isupper() else plain)
        word = fold(text) if rank == Rank.PLAIN else first_word(text)
        # A plain `Historia` may be a skill that has no value.
        if word in vocabulary.WEAPONS | vocabulary.NOTES and (rank, word) != (
            Rank.PLAIN,
            "historia",
        ):
            self.aside = row
        elif word in vocabulary.SECTION:
            self.aside = None
        elif aside and (rank == Rank.PLAIN or 0 < aside.level < rank):
            return False
        elif self._is_title(row, text):
            self._start(rank, text.rstrip("."), row.line)
            return True
        else:
            self.aside = None
        if fold(text) not in vocabulary.SECTION | vocabulary.WEAPONS:
            self.found.skipped.append(row.line.as_note())
        return True

    def _is_title(self, row: Row, text: str) -> bool:
        if not 0 < len(text) <= limits.NAME_LENGTH or vocabulary.is_furniture(text):
            return False
        describes = self.found.title and not self.found.size and not row.after_blank
        plain = row.text[0].isupper() and len(text.split()) <= _LONGEST_TITLE and not describes
        return bool(row.level or plain) and ":" not in text and not self.guide.knows(text)

    def _content(self, row: Row) -> None:
        found, guide, line = self.found, self.guide, row.line.part(unbullet(row.text))
        label, _, rest = (part.strip() for part in line.text.partition(":"))
        word = fold(label) if re.match(r"\D|\d+ [a-z]", rest) else ""  # "Armas: 3" is a skill
        if self.aside and self.armed:
            read_weapons(line, found, guide, self.aside.line)
        elif word in vocabulary.WEAPONS:
            read_weapons(line.part(rest), found, guide, line.part(label))
        elif self.aside or word in vocabulary.NOTES:
            items = map(line.part, split_list(rest if word in vocabulary.NOTES else line.text))
            if not read_weapon(line, found, guide):
                found.skipped.append(row.line.as_note())
                for item in (item for item in items if "(" in item.text):
                    read_weapon(item, found, guide)
        elif not (read_cells(row, found, guide) or read_weapon(line, found, guide)):
            self._list(row)

    def _list(self, row: Row) -> None:
        """`Talentos: …` are the character's, `Lobo: …` may be another, and `Botas: …` neither."""
        glued = not self.begun or re.search(r"(?i)(daño|damage) \+", row.text)
        split = split_label(row.text, self.guide, least=2 if glued else None)
        label, rest = split or ("", row.text)
        line, pairs = row.line.part(rest) if split else row.line, pairs_in(rest) if split else []
        word, several = first_word(label), re.search(r"\d.*\D[ :(]+[-+]?\d", rest[:300])
        bonus = "+" in rest and (not several or any(fold(n) in vocabulary.FIGURES for n in pairs))
        group = word.endswith("s") and (self.begun or not any(map(self.guide.knows, pairs)))
        if not split or word in vocabulary.SECTION or (group and not bonus):
            read_list(line, rest, self.found, self.guide)
        elif bonus or not several or len(label) > limits.NAME_LENGTH:
            self.found.skip(row.line)
        else:
            self._start(Rank.LABEL, label, line.part(label))
            read_list(line, rest, self.found, self.guide)
            self.found.whole = row.line
            self.sections.append(Found())
