"""One reader for pasted text, forms and files.

Bytes become rows of cells (`decoding`, `rows`, `workbook`). These are a `roster`, or else `blocks`
under titles, which `bestiary` groups into characters. A row in a block belongs to one of the
`tables`, or is a grid's (`cells`), a weapon (`arms`) or free text (`labels`, `phrases`).

Nothing is guessed: whatever is unclear is skipped and listed, with its cause if it has one.
"""

from collections.abc import Iterable
from itertools import islice
from pathlib import PurePath

from cubilete.features.sheets.reader import bestiary
from cubilete.features.sheets.reader.binder import Bound
from cubilete.features.sheets.reader.blocks import read_blocks
from cubilete.features.sheets.reader.decoding import decode, refuse_other_formats
from cubilete.features.sheets.reader.entries import Entry, WeaponEntry
from cubilete.features.sheets.reader.lines import Line, refuse_mistakes
from cubilete.features.sheets.reader.reading import Character, Found, Reading, gather
from cubilete.features.sheets.reader.roster import read_roster
from cubilete.features.sheets.reader.rows import Row, split_rows
from cubilete.features.sheets.reader.stacked import pair_up
from cubilete.features.sheets.reader.workbook import workbook_rows
from cubilete.language.i18n import LANGUAGES
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.model.lines import SavedRoll, Trait, Weapon
from cubilete.sheet_data import native
from cubilete.sheet_data.sheet import Portable
from cubilete.sheet_data.text_formats import to_line
from cubilete.sheet_data.traits import Traits

__all__ = ["Character", "Reading", "find", "read_changes", "read_edited", "read_file", "read_text"]


def read_file(name: str, data: bytes) -> Reading:
    """Slow on a large file, so call it from a thread."""
    if len(data) > limits.FILE_BYTES:
        raise UserError("reader.too_large", limit=limits.FILE_BYTES >> 20)
    refuse_other_formats(data, PurePath(name).suffix.lower())
    if data.startswith(b"PK\x03"):
        return gather(_find_in(workbook_rows(data)))
    return read_text(decode(data))


def read_text(text: str) -> Reading:
    if native.looks_like_json(text):
        return gather(Found(sheet.name, exact=sheet) for sheet in native.from_json(text))
    return gather(_find_in(split_rows(text)))


def find(text: str) -> Iterable[Found]:
    """Each character in the text, to be set on a sheet that exists."""
    return _find_in(split_rows(text), named=True)


def _find_in(rows: list[Row], *, named: bool = False) -> Iterable[Found]:
    return read_roster(rows) or bestiary.characters(read_blocks(pair_up(rows)), named=named)


def read_changes(text: str, onto: Portable) -> Bound:
    """The sheet with the text's traits, saved rolls and weapons set. Any mistake is raised."""
    return _strictly(_only_character(text), onto)


def read_edited(text: str, before: Portable) -> Bound:
    """The edit form's text. A line left as it was keeps its name, however odd that name is."""
    untouched = {to_line(part, language): part for part in before.parts for language in LANGUAGES}
    lines = [Line(number, line.strip()) for number, line in enumerate(text.splitlines(), start=1)]
    found = _only_character("\n".join("" if n.text in untouched else n.text for n in lines))
    for line in lines:
        match untouched.get(line.text):
            case Trait(name, number, formula, link):
                found.entries.append(Entry(line, name, (), number, formula, link=link))
            case SavedRoll(name, dice):
                found.entries.append(Entry(line, name, formula=dice))
            case Weapon() as weapon:
                found.weapons.append(WeaponEntry(line, weapon))
    found.entries.sort(key=lambda entry: entry.line.number)
    found.weapons.sort(key=lambda entry: entry.line.number)
    return _strictly(found, Portable(before.name, Traits(), npc=before.npc))


def _only_character(text: str) -> Found:
    first, *others = islice(find(text), 2)
    if others:
        raise UserError("sheet.roster_pasted")
    return first


def _strictly(found: Found, onto: Portable) -> Bound:
    bound = found.onto(onto)
    refuse_mistakes(bound.skipped)
    if not bound.changed:
        raise UserError("reader.nothing")
    return bound
