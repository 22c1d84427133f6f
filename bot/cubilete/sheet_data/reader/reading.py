"""What the reader found."""

from dataclasses import dataclass, field

from cubilete.model.errors import UserError
from cubilete.sheet_data.binding import Entry, Line, bind, blaming
from cubilete.sheet_data.native import checked_counters
from cubilete.sheet_data.sheet import Counter, Portable


@dataclass(slots=True)
class Found:
    """One character: entries still to be bound, or an `exact` sheet from our own JSON."""

    name: str | None = None
    entries: list[Entry] = field(default_factory=list)
    counters: list[tuple[Line, Counter]] = field(default_factory=list)
    exact: Portable | None = None


@dataclass(slots=True)
class Reading:
    characters: list[Found]
    skipped: list[Line] = field(default_factory=list)

    def sheets(self) -> tuple[list[Portable], list[Line]]:
        """Each character as a whole sheet, and every line that was skipped."""
        sheets, skipped = [], list(self.skipped)
        for found in self.characters:
            if found.exact:
                sheets.append(found.exact)
                continue
            bound = bind(found.entries)
            skipped += bound.skipped
            counters: tuple[Counter, ...] = ()
            for line, counter in found.counters:
                with blaming(line):
                    counters = checked_counters((*counters, counter))
            sheets.append(Portable(found.name, bound.traits, counters or None))
        if not any(found.exact for found in self.characters) and not any(s.traits for s in sheets):
            raise UserError("reader.nothing")
        return sheets, sorted(skipped, key=lambda line: line.number)
