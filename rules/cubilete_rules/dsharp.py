"""D#: a d20 read from −9 to +9 and added to a value."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

from cubilete_rules.dice import Die, system_die
from cubilete_rules.results import Outcome, Reason, Verdict, Winner, higher_wins

__all__ = ["DIFFICULTIES", "HUMAN_RANGE", "Roll", "combat", "oppose", "reading", "roll"]

HUMAN_RANGE = range(1, 20)
DIFFICULTIES: Mapping[str, int] = MappingProxyType(
    {"very_easy": 4, "easy": 7, "normal": 10, "hard": 13, "very_hard": 16, "nearly_impossible": 19}
)
_TO_HIT = 10


def reading(face: int) -> int | None:
    """What a face adds, or None for a 20. Low faces read as their negative: 9 is −9, not −1."""
    if face == 20:
        return None
    return -face if face < 10 else face - 10


@dataclass(frozen=True, slots=True)
class Roll:
    """A value and its throw: one face, or a 20 and the face that followed it."""

    value: int
    faces: tuple[int, ...]

    @property
    def special(self) -> Outcome | None:
        """The critical or fumble that a 20 led to."""
        if self.faces[0] != 20:
            return None
        return Outcome.CRITICAL if self.faces[1] > 10 else Outcome.FUMBLE

    @property
    def total(self) -> int | None:
        """None for a critical or a fumble, which have no total."""
        added = reading(self.faces[0])
        return None if added is None else self.value + added

    def against(self, difficulty: int) -> Outcome:
        total = self.total
        reached = total is not None and total >= difficulty
        return self.special or (Outcome.SUCCESS if reached else Outcome.FAILURE)


def roll(value: int, *, die: Die = system_die) -> Roll:
    face = die(20)
    return Roll(value, (face, die(20)) if face == 20 else (face,))


def oppose(first: Roll, second: Roll) -> Verdict:
    """The higher total wins. A critical beats any total, and a fumble loses to any."""
    if first.total is not None and second.total is not None:
        return higher_wins(first.total, second.total, Reason.HIGHER_TOTAL)
    ranks = ((side.special or Outcome.SUCCESS).rank for side in (first, second))
    return higher_wins(next(ranks), next(ranks), Reason.BETTER_GRADE)


def combat(attacker: Roll, defender: Roll) -> Verdict:
    """An opposed roll in which the attacker must also reach 10. Only `Winner.FIRST` is a hit."""
    verdict = oppose(attacker, defender)
    if verdict.winner is Winner.FIRST and not attacker.against(_TO_HIT).succeeded:
        return Verdict(Winner.SECOND, Reason.BELOW_TEN)
    return verdict
