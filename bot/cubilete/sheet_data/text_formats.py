"""A sheet as text for the edit form, and as CSV. The reader takes both back."""

from cubilete.language.i18n import catalogue
from cubilete.language.spreadsheet import BYTE_ORDER_MARK, csv_text
from cubilete.model.lines import Part, SavedRoll, Weapon
from cubilete.sheet_data.sheet import Portable

_ALWAYS = ("trait", "value", "link", "formula")


def to_line(part: Part, language: str = "en") -> str:
    if isinstance(part, Weapon):
        words = catalogue(language)
        damage = f"{words['sheet.damage']} {part.damage or '?'}"
        said = [part.value, damage, words["sheet.ranged"] if part.ranged else None]
        return f"{part.name}: {', '.join(filter(None, said))}"
    if isinstance(part, SavedRoll):
        return f"{part.name} = {part.dice}"
    if part.formula is not None:
        return f"{part.name} = {part.formula}"
    return f"{part.name}: {part.number}" + (f" ({part.link})" if part.link else "")


def to_csv(sheet: Portable, separator: str) -> str:
    """Columns that the sheet has no use for are left out."""
    rows = list(map(_cells, sheet.parts))
    rows += [
        {
            "trait": counter.name,
            "value": counter.value,
            "counter": "hidden" if counter.hidden else "visible",
            "maximum": counter.maximum,
        }
        for counter in sheet.counters or ()
    ]
    if sheet.npc:
        rows = [row | {"npc": "yes"} for row in rows]
    used = {column for row in rows for column in row}
    optional = ("counter", "maximum", "weapon", "attack", "damage", "npc")
    columns = [*_ALWAYS, *(column for column in optional if column in used)]
    table = ([row.get(column) for column in columns] for row in rows)
    return BYTE_ORDER_MARK + csv_text([columns, *table], separator)


def _cells(part: Part) -> dict[str, object]:
    if isinstance(part, Weapon):
        kind = "ranged" if part.ranged else "melee"
        return {"trait": part.name, "weapon": kind, "attack": part.value, "damage": part.damage}
    if isinstance(part, SavedRoll):
        return {"trait": part.name, "formula": part.dice}
    return dict(zip(_ALWAYS, (part.name, part.number, part.link, part.formula), strict=True))
