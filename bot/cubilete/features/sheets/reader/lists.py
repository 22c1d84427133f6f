"""One row of traits, as a list in words or as the cells of a grid, and the label before it."""

import re
from itertools import pairwise

from cubilete.features.sheets.reader import vocabulary
from cubilete.features.sheets.reader.arms import read_weapon
from cubilete.features.sheets.reader.findings import Found, Guide, Line, skipping
from cubilete.features.sheets.reader.numbers import add_value, is_value, one_of
from cubilete.features.sheets.reader.phrases import (
    named,
    pairs_in,
    read_phrase,
    split_list,
    unbullet,
)
from cubilete.features.sheets.reader.rows import LIST, Row
from cubilete.model.errors import UserError

_SET_APART = re.compile(r"([^\W\d][^\d:=,;]{0,70}?(?:\d+(?=:))?)(: ?| - |[.,] )(?=\w)")
_GLUED = re.compile(r"([^\d:=,;]{1,70}) (?=([A-ZÁ-Ú]\w++)[\s:=]+[-+]?\d)")
_RATED = re.compile(r"\w+ \([-+]\d")  # "Robar: Malo (-1)"


def split_label(text: str, guide: Guide, least: int | None) -> tuple[str, str] | None:
    """The words before a list of traits, and the list. With no colon, a familiar trait shows where.

    Only before `least` numbers or more is a space enough: `Estibador Agilidad 5, Pelea 11`.
    """
    text = unbullet(text)
    section = vocabulary.first_word(text) in vocabulary.SECTION
    if found := _SET_APART.match(text):
        rest = text[found.end() :]
        name, colon = [*pairs_in(rest), ""][0], found[2][0] == ":"
        sure = (colon and not _RATED.match(rest)) or guide.knows(name)
        if (name and sure) or (section and (name or colon) and not rest[0].isdigit()):
            return found[1].strip(), rest
    found = _GLUED.match(text)
    if not found or not guide.knows(found[2]) or found[1].split()[-1] in vocabulary.JOINING:
        return None
    enough = section or (least and len(re.findall(r"\d+", text)) >= least)
    return (found[1], text[found.end() :]) if enough else None


def read_list(line: Line, text: str, found: Found, guide: Guide) -> None:
    """Each item is read or skipped by itself, so that an odd one spoils no other."""
    listed, *note = re.split(r"(?i)\b(?=(?:notas?|notes?) ?:)", text, maxsplit=1)
    own, wary = Found(skipped=[line.part(text).as_note() for text in note]), False
    # A bare number stays with the name before it: "Trepar 8, 4".
    listed = re.sub(r"(?<=\d)[,;] (?=[-+]?\d+(?:[,;] |$))", " ", listed)
    for part in map(line.part, split_list(re.sub(r"^\d+[.)] (?=\D)", "", listed))):
        with skipping(part, own.skipped):
            if not (read_weapon(part, own, guide) or read_phrase(part, own, guide, wary=wary)):
                own.skip(part)
                # What follows a label or a clause may be the rest of it.
                opens = re.search(r":\D*$", part.text) or vocabulary.is_sentence(part.text)
                wary |= bool(opens) and f"{part.text}, " in text
    found.add_line(line, own)


def read_cells(row: Row, found: Found, guide: Guide) -> bool:
    """Whether some number has a cell of its own after its name. If so, the row is read."""
    cells = row.filled
    names = [label for label, cell in pairwise(cells) if is_value(cell) and not is_value(label)]
    prose = row.separator == LIST and (
        ":" in cells[0][:-1] or any(map(vocabulary.is_sentence, names))
    )
    if prose or all(re.search(r"[\s:=][-+]?\d++$", name) for name in names):
        return False
    if is_value(cells[0]) and not is_value(cells[-1]) and len(cells) % 2 == 0:
        raise UserError("reader.number_first")
    groups, own = [[cells[0]]], Found()
    for cell, following in pairwise([*cells[1:], ""]):
        if is_value(cell) or (len(groups[-1]) == 1 and not is_value(following)):
            groups[-1].append(cell)
        else:
            groups.append([cell])
    for label, *values in groups:
        part = row.line if len(groups) == 1 else row.line.part(" ".join([label, *values]))
        read_named(part, label, values, own, guide)
    found.add_line(row.line, own)
    return True


def read_named(line: Line, label: str, values: list[str], found: Found, guide: Guide) -> None:
    """A cell with a name, and those after it: its numbers, or a formula or other words."""
    with skipping(line, found.skipped):
        if (entry := named(line, label)) and values and all(map(is_value, values)):
            add_value(entry, one_of(values, entry, found, guide), found, guide)
        else:
            text = ": ".join([label.rstrip(":"), *values]).replace(": =", " =")
            read_list(line, text, found, guide)
