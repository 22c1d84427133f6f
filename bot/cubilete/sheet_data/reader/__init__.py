"""One reader for pasted text, forms and files.

Bytes become rows of cells (`decoding`, `rows`, `workbook`), rows are matched against the known
layouts (`layouts`), and free text is picked apart by `phrases`. Whatever is not understood is
listed as skipped, and whatever could mean two things is an error: nothing is guessed.
"""

from pathlib import PurePath

from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.sheet_data import native
from cubilete.sheet_data.binding import Entry, Line, bind
from cubilete.sheet_data.reader.decoding import decode, refuse_other_formats
from cubilete.sheet_data.reader.layouts import read_rows
from cubilete.sheet_data.reader.reading import Found, Reading
from cubilete.sheet_data.reader.rows import split_rows
from cubilete.sheet_data.reader.workbook import workbook_rows
from cubilete.sheet_data.traits import Trait, Traits
from cubilete.sheet_data.writing import to_line

__all__ = ["Found", "Reading", "read_edited", "read_file", "read_text"]


def read_text(text: str) -> Reading:
    if native.looks_like_json(text):
        sheet = native.from_json(text)
        return Reading([Found(sheet.name, exact=sheet)])
    return read_rows(split_rows(text))


def read_edited(text: str, before: Traits) -> tuple[Traits, list[Line]]:
    """The edit form's text. A line left as it was keeps its name, however odd that name is."""
    untouched = {to_line(trait): trait for trait in before}
    lines = [Line(number, line.strip()) for number, line in enumerate(text.splitlines(), start=1)]
    kept = [_entry(line, untouched[line.text]) for line in lines if line.text in untouched]
    rest = read_rows(split_rows("\n".join("" if n.text in untouched else n.text for n in lines)))
    if len(rest.characters) > 1:
        raise UserError("sheet.roster_pasted")
    bound = bind(sorted([*kept, *rest.characters[0].entries], key=lambda entry: entry.line.number))
    if not bound.traits:
        raise UserError("reader.nothing")
    return bound.traits, [*rest.skipped, *bound.skipped]


def _entry(line: Line, trait: Trait) -> Entry:
    return Entry(line, trait.name, (), trait.number, trait.formula, link=trait.link)


def read_file(name: str, data: bytes) -> Reading:
    """Slow on a large file, so call it from a thread."""
    if len(data) > limits.FILE_BYTES:
        raise UserError("reader.too_large", limit=limits.FILE_BYTES >> 20)
    refuse_other_formats(data, PurePath(name).suffix.lower())
    return read_rows(workbook_rows(data)) if data.startswith(b"PK\x03") else read_text(decode(data))
