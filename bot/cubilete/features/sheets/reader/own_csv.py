"""Reads the CSV of `/sheet export` exactly as it was written."""

from cubilete.features.sheets.reader.findings import Entry, Found, WeaponEntry, skipping
from cubilete.features.sheets.reader.numbers import whole_number
from cubilete.features.sheets.reader.rows import Row
from cubilete.language.spreadsheet import as_typed
from cubilete.language.text import fold
from cubilete.model.counters import Counter
from cubilete.model.lines import Weapon
from cubilete.sheet_data.names import checked_name
from cubilete.sheet_data.text_formats import COLUMNS, USUAL_COLUMNS

_HEADING_WITHIN = 20


def read_own_csv(rows: list[Row]) -> Found | None:
    for at, heading in enumerate(rows[:_HEADING_WITHIN]):
        if set(USUAL_COLUMNS) <= set(columns := [fold(cell) for cell in heading.cells]):
            found = Found(skipped=[row.line.as_note() for row in rows[:at]])
            for row in rows[at + 1 :]:
                with skipping(row.line, found.skipped):
                    _read(row, columns, found)
            return found
    return None


def _read(row: Row, columns: list[str], found: Found) -> None:
    line, given = row.line, dict(zip(columns, row.cells, strict=False))
    written = dict(zip(columns, map(as_typed, row.raw), strict=False))
    text = {column: written.get(column, "").strip() or None for column in COLUMNS}
    found.npc |= fold(text["npc"] or "") == "yes"
    if text["notes"]:
        found.note(line.part(text["notes"]))
    if any(row.cells[len(columns) :]) or any(given[c] for c in given.keys() - set(COLUMNS)):
        found.skip(line)
    if not (text["trait"] or text["value"]):
        return
    name = checked_name(text["trait"] or "")
    value, ammo, burst = (
        whole_number(given[c]) if text[c] else None for c in ("value", "ammo", "burst")
    )
    if text["weapon"]:
        weapon = Weapon(name, value=text["attack"], damage=text["damage"], ammo=ammo, burst=burst)
        found.weapons.append(WeaponEntry(line, weapon, fold(text["weapon"]) == "ranged"))
    elif text["counter"]:
        hidden = fold(text["counter"]) == "hidden"
        found.counters.append((line, Counter(name, value or 0, text["maximum"], hidden)))
    elif text["formula"]:
        found.entries.append(Entry(line, name, formula=text["formula"].lstrip("="), exact=True))
    elif value is not None and name[0].isalpha() and fold(name) != "total":
        found.entries.append(Entry(line, name, value, link=text["link"], exact=True))
    else:
        found.skip(line)
