"""A sheet as text for the edit form, and as CSV. The reader takes both back."""

from cubilete.language.spreadsheet import BYTE_ORDER_MARK, csv_text
from cubilete.sheet_data.sheet import Portable
from cubilete.sheet_data.traits import Trait


def to_line(trait: Trait) -> str:
    if trait.formula is not None:
        return f"{trait.name} = {trait.formula}"
    return f"{trait.name}: {trait.number}" + (f" ({trait.link})" if trait.link else "")


def to_csv(sheet: Portable, separator: str) -> str:
    rows: list[list[object]] = [["trait", "value", "link", "formula"]]
    rows += [[trait.name, trait.number, trait.link, trait.formula] for trait in sheet.traits]
    if sheet.counters:
        rows = [[*rows[0], "counter", "maximum"], *([*row, None, None] for row in rows[1:])]
        rows += [
            [c.name, c.value, None, None, "hidden" if c.hidden else "visible", c.maximum]
            for c in sheet.counters
        ]
    return BYTE_ORDER_MARK + csv_text(rows, separator)
