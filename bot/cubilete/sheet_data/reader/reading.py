"""What the reader found."""

from dataclasses import dataclass, field, replace

from cubilete.model.errors import UserError
from cubilete.sheet_data.binding import bind
from cubilete.sheet_data.entries import Entry, WeaponEntry
from cubilete.sheet_data.lines import Line, once_each, refuse_mistakes, skipping
from cubilete.sheet_data.native import checked_counters
from cubilete.sheet_data.sheet import Counter, Portable


@dataclass(slots=True)
class Found:
    """One character: entries still to be bound, or an `exact` sheet from our own JSON."""

    name: str | None = None
    entries: list[Entry] = field(default_factory=list)
    weapons: list[WeaponEntry] = field(default_factory=list)
    counters: list[tuple[Line, Counter]] = field(default_factory=list)
    skipped: list[Line] = field(default_factory=list)
    npc: bool = False
    exact: Portable | None = None

    def bound(self) -> tuple[Portable, list[Line]]:
        if self.exact:
            return self.exact, []
        sheet, _, skipped = bind(self.entries, self.weapons)
        counters: tuple[Counter, ...] = ()
        for line, counter in self.counters:
            with skipping(line, skipped):
                counters = checked_counters((*counters, counter))
        sheet = replace(sheet, name=self.name, npc=self.npc, counters=counters or None)
        return sheet, once_each([*self.skipped, *skipped])


@dataclass(slots=True)
class Reading:
    characters: list[Found]
    skipped: list[Line] = field(default_factory=list)

    def sheets(self) -> tuple[list[Portable], list[Line]]:
        """Each character as a whole sheet, and every line that was skipped."""
        sheets, skipped = [], list(self.skipped)
        for found in self.characters:
            sheet, passed_over = found.bound()
            sheets.append(sheet)
            skipped += passed_over
        refuse_mistakes(skipped := once_each(skipped))
        if not any(found.exact for found in self.characters) and not any(s.parts for s in sheets):
            raise UserError("reader.nothing")
        return sheets, skipped
