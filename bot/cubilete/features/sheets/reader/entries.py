"""Traits and weapons as they were written, before they are bound to each other."""

from dataclasses import dataclass
from typing import NamedTuple

from cubilete.features.sheets.reader.lines import Line
from cubilete.model.lines import Weapon


@dataclass(frozen=True, slots=True)
class Entry:
    """A trait, or a saved roll if its formula holds dice."""

    line: Line
    name: str
    brackets: tuple[str, ...] = ()
    number: int | None = None
    formula: str | None = None
    doubtful: bool = False
    """The formula may be prose (`Raza: medio-elfo`), so it is no mistake if it does not bind."""
    link: str | None = None


class WeaponEntry(NamedTuple):
    line: Line
    weapon: Weapon
