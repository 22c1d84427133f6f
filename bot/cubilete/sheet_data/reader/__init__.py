"""One reader for pasted text, forms and files.

Bytes become rows of cells (`decoding`, `rows`, `workbook`), rows are matched against the known
layouts (`layouts`), and free text is picked apart by `phrases`. Whatever is not understood is
listed as skipped, and whatever could mean two things is an error: nothing is guessed.
"""

from pathlib import PurePath

from cubilete.language.i18n import LANGUAGES
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.sheet_data import native
from cubilete.sheet_data.binding import Bound, bind
from cubilete.sheet_data.entries import Entry, WeaponEntry
from cubilete.sheet_data.lines import Line, once_each
from cubilete.sheet_data.reader.decoding import decode, refuse_other_formats
from cubilete.sheet_data.reader.layouts import read_rows
from cubilete.sheet_data.reader.reading import Found, Reading
from cubilete.sheet_data.reader.rows import split_rows
from cubilete.sheet_data.reader.workbook import workbook_rows
from cubilete.sheet_data.sheet import Portable, SavedRoll, Weapon
from cubilete.sheet_data.traits import Trait, Traits
from cubilete.sheet_data.writing import to_line

__all__ = ["Found", "Reading", "read_changes", "read_edited", "read_file", "read_text"]


def read_text(text: str) -> Reading:
    if native.looks_like_json(text):
        sheet = native.from_json(text)
        return Reading([Found(sheet.name, exact=sheet)])
    return read_rows(split_rows(text))


def read_changes(text: str, onto: Portable) -> Bound:
    """The sheet with the text's traits, saved rolls and weapons set."""
    return _bound(_only_character(read_text(text)), onto)


def read_edited(text: str, before: Portable) -> Bound:
    """The edit form's text. A line left as it was keeps its name, however odd that name is."""
    untouched = {to_line(part, language): part for part in before.parts for language in LANGUAGES}
    lines = [Line(number, line.strip()) for number, line in enumerate(text.splitlines(), start=1)]
    rest = "\n".join("" if line.text in untouched else line.text for line in lines)
    found = _only_character(read_rows(split_rows(rest)))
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
    return _bound(found, Portable(before.name, Traits(), npc=before.npc))


def _only_character(reading: Reading) -> Found:
    if len(reading.characters) > 1:
        raise UserError("sheet.roster_pasted")
    reading.characters[0].skipped += reading.skipped
    return reading.characters[0]


def _bound(found: Found, onto: Portable) -> Bound:
    bound = bind(found.entries, found.weapons, onto)
    return bound._replace(skipped=once_each([*found.skipped, *bound.skipped]))


def read_file(name: str, data: bytes) -> Reading:
    """Slow on a large file, so call it from a thread."""
    if len(data) > limits.FILE_BYTES:
        raise UserError("reader.too_large", limit=limits.FILE_BYTES >> 20)
    refuse_other_formats(data, PurePath(name).suffix.lower())
    return read_rows(workbook_rows(data)) if data.startswith(b"PK\x03") else read_text(decode(data))
