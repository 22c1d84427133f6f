"""What the reader found."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cubilete.features.sheets.reader.binder import Bound, bind
from cubilete.features.sheets.reader.entries import Entry, WeaponEntry
from cubilete.features.sheets.reader.lines import Line, once_each, refuse_mistakes, skipping
from cubilete.language.text import fold
from cubilete.model import limits
from cubilete.model.counters import Counter
from cubilete.model.errors import UserError
from cubilete.sheet_data.names import checked_name
from cubilete.sheet_data.native import checked_counters
from cubilete.sheet_data.sheet import Portable


@dataclass(slots=True)
class Found:
    """One character: entries still to be bound, or an `exact` sheet from our own JSON."""

    name: str | None = None
    title: Line | None = None
    """The line that gave the name."""
    entries: list[Entry] = field(default_factory=list)
    weapons: list[WeaponEntry] = field(default_factory=list)
    counters: list[tuple[Line, Counter]] = field(default_factory=list)
    skipped: list[Line] = field(default_factory=list)
    npc: bool = False
    exact: Portable | None = None

    def lines(self) -> list[Line]:
        """All of them, for a character that is skipped whole."""
        read = [*(entry.line for entry in self.entries), *(line for line, _ in self.weapons)]
        return [*filter(None, [self.title]), *read, *self.skipped]

    def onto(self, sheet: Portable) -> Bound:
        """The sheet with what was found set on it. It keeps its name and its counters."""
        bound = bind(self.entries, self.weapons, sheet)
        unused = [line for line, _ in self.counters]
        if self.title and fold(self.name or "") != fold(sheet.name or ""):
            unused.append(self.title)
        return bound._replace(skipped=once_each([*self.skipped, *unused, *bound.skipped]))

    def whole(self) -> "Character":
        if self.exact:
            return Character(self.exact, [], None)
        sheet, _, skipped = bind(self.entries, self.weapons)
        counters: tuple[Counter, ...] = ()
        for line, counter in self.counters:
            with skipping(line, skipped):
                counters = checked_counters((*counters, counter))
        name = checked_name(self.name) if self.name else None
        sheet = replace(sheet, name=name, npc=self.npc, counters=counters or None)
        return Character(sheet, once_each([*self.skipped, *skipped]), self.title)


class Character(NamedTuple):
    sheet: Portable
    skipped: list[Line]
    title: Line | None

    def called(self, name: str) -> "Character":
        """Under another name, which leaves the line that named it unused."""
        unused = [self.title] if self.title and fold(name) != fold(self.sheet.name or "") else []
        return Character(replace(self.sheet, name=name), once_each([*self.skipped, *unused]), None)


class Reading(NamedTuple):
    characters: list[Character]
    strays: list[Line]
    """Skipped lines that belong to none of them."""

    @property
    def skipped(self) -> list[Line]:
        return once_each([*self.strays, *(line for c in self.characters for line in c.skipped)])


def gather(found: Iterable[Found]) -> Reading:
    """Each character as a whole sheet. If there is none, the first mistake is raised."""
    reading = Reading([], [])
    lines: dict[str, int] = {}
    for one in found:
        character, key = one.whole(), fold(one.name or "")
        if not (one.exact or character.sheet.parts):
            reading.strays.extend([*character.skipped, *filter(None, [one.title])])
        elif key in lines and one.title:
            twice = UserError("reader.twice", name=one.name, line=lines[key])
            reading.strays.extend([one.title.because(twice), *one.lines()])
        else:
            lines[key] = one.title.number if one.title else 0
            reading.characters.append(character)
        if len(reading.characters) > limits.SHEETS:
            raise UserError("sheet.too_many_in_file", limit=limits.SHEETS)
    if not reading.characters:
        refuse_mistakes(reading.skipped)
        raise UserError("reader.nothing")
    return reading
