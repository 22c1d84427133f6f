"""The quick roll: one d20, at most the value, with no criticals or fumbles."""

from dataclasses import dataclass

from cubilete_rules.dice import Die, system_die
from cubilete_rules.results import Outcome

__all__ = ["Roll", "roll"]


@dataclass(frozen=True, slots=True)
class Roll:
    value: int
    face: int

    @property
    def outcome(self) -> Outcome:
        return Outcome.SUCCESS if self.face <= self.value else Outcome.FAILURE


def roll(value: int, *, die: Die = system_die) -> Roll:
    return Roll(value, die(20))
