"""Lines that stand over others: a character's name, a title, or the start of weapons or notes."""

import re
from dataclasses import dataclass
from enum import IntEnum

from cubilete.features.sheets.reader import vocabulary
from cubilete.features.sheets.reader.labels import before_first_trait
from cubilete.features.sheets.reader.naming import first_word, is_known, unbullet
from cubilete.features.sheets.reader.phrases import pairs_in, split_list
from cubilete.features.sheets.reader.rows import BOLD, Row
from cubilete.language.text import fold
from cubilete.model import limits

_NAME_LINE = re.compile(
    rf"(?:(?:nombre del personaje|character name|{'|'.join(vocabulary.CHARACTER)})\s*[:=]"
    r"|(?:ficha|hoja) de (?!personaje))\s*([^\W\d].*|[\"'].+)",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"[^\d:=]{1,60} \d{1,3}")
_LIKE_A_TRAIT = re.compile(r"[:=]|\([-+]?\d")


class Rank(IntEnum):
    """How surely a title names a character. Markdown's headings are 1 to 6, and bold is 7."""

    NAME_LINE = 0
    CAPITALS = BOLD + 1
    PLAIN = BOLD + 2
    LABEL = BOLD + 3
    UNTITLED = BOLD + 4


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    rank: int
    announced: bool
    """Markdown, capitals or a colon show that it is meant as one."""

    @property
    def _word(self) -> str:
        return first_word(self.text) if self.announced else fold(self.text)

    @property
    def of_traits(self) -> bool:
        return self._word in vocabulary.GROUP

    @property
    def of_weapons(self) -> bool:
        return self._word in vocabulary.WEAPONS

    @property
    def of_ranged_weapons(self) -> bool:
        return re.search("distancia|fuego|ranged", fold(self.text)) is not None

    @property
    def of_notes(self) -> bool:
        """A plain `Historia` may be a skill with no value, and `Jugador:` an empty field."""
        word = self._word
        sure = self.announced or word in vocabulary.GEAR or word not in vocabulary.SKILLS_TOO
        return sure and word in vocabulary.PROSE and word not in vocabulary.FIELD


def heading_in(row: Row, numbered: set[str]) -> Heading | None:
    text = unbullet(row.text).rstrip(":")
    if not text or (not row.level and (len(row.filled) > 1 or _LIKE_A_TRAIT.search(text))):
        return None
    if text not in numbered and re.search(r"\d", re.sub(r"\([^()]*\)", "", text)):
        markdown = 0 < row.level < BOLD
        if not markdown or before_first_trait(text)[1]:
            return None
    rank = row.level or (Rank.CAPITALS if text.isupper() else Rank.PLAIN)
    return Heading(text, rank, announced=rank != Rank.PLAIN or row.text.endswith(":"))


def numbered_titles(rows: list[Row]) -> set[str]:
    """`Guardia 1` is no trait when `Guardia 2` comes some lines later."""
    lines = {row.typed: at for at, row in enumerate(rows) if _NUMBERED.fullmatch(row.typed)}
    stems = {
        text[:-2]
        for text, at in lines.items()
        if text.endswith(" 1") and lines.get(f"{text[:-1]}2", 0) > at + 1
    }
    return {
        text for text in lines if (stem := text.rpartition(" ")[0]) in stems and not is_known(stem)
    }


def name_in(row: Row) -> tuple[str, str] | None:
    """The name that a line such as `Nombre: Berta` gives, and whatever follows it."""
    named = _NAME_LINE.fullmatch(unbullet(row.labelled_text))
    if named is None:
        return None
    items = split_list(named[1]) if re.search(r"[,;\d]", named[1]) else []
    name = before_first_trait(items[0] if items else named[1])[0]
    if len(name) > limits.NAME_LENGTH or re.search(r"^\W*$|\d \D+\d", name):
        return None
    return name, named[1].removeprefix(name).strip(" ,;.")


def returns_to_traits(row: Row) -> bool:
    """Whether the line ends a list of weapons or notes, where no blank line has."""
    text = row.labelled_text
    if not row.line.text[0].isalpha() or len(text) > limits.PASTE_LENGTH:
        return False
    label, colon, _ = text.partition(":")
    if colon and fold(label) in vocabulary.GROUP:
        return True
    name, number = [*pairs_in(text), ("", "")][0]
    if not is_known(name) or fold(name) in vocabulary.FIGURES or not number[0].isdigit():
        return False
    return re.match(r" [a-z]", text.partition(number)[2]) is None  # "Fuerza 5 si se enfada"
