"""Sistema Sombra: three d10 plus a modifier, at most the reference. Plus is harder."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from types import MappingProxyType

from cubilete_rules.dice import Die, system_die
from cubilete_rules.results import Outcome, Reason, Verdict, higher_wins

__all__ = ["GRADE_OF_DIFFICULTY", "MODIFIERS", "Roll", "Tiebreak", "oppose", "roll"]

GRADE_OF_DIFFICULTY = 5
MODIFIERS: Mapping[str, int] = MappingProxyType(
    {"very_easy": -10, "easy": -5, "normal": 0, "hard": 5, "very_hard": 10}
)
_NARROW_DAMAGE = 4


class Tiebreak(StrEnum):
    """What decides a contest between equal grades."""

    CLOSEST = "closest"
    MARGIN = "margin"  # a house rule, since `closest` punishes high references


@dataclass(frozen=True, slots=True)
class Roll:
    """`faces` are as drawn: the shadow die, then the two damage dice."""

    reference: int
    modifier: int
    faces: tuple[int, int, int]

    @property
    def shadow(self) -> int:
        return self.faces[0]

    @property
    def high_damage(self) -> int:
        return max(self.faces[1:])

    @property
    def low_damage(self) -> int:
        return min(self.faces[1:])

    @property
    def total(self) -> int:
        return sum(self.faces) + self.modifier

    @property
    def margin(self) -> int:
        """Points to spare: negative on a failure."""
        return self.reference - self.total

    @property
    def outcome(self) -> Outcome:
        shadow, first, second = self.faces
        succeeded = self.total <= self.reference
        if shadow == first == second:  # before the narrow test, which 1,1,1 and 2,2,2 also meet
            return Outcome.CRITICAL if succeeded else Outcome.FUMBLE
        if first + second <= _NARROW_DAMAGE:
            return Outcome.NARROW_SUCCESS if succeeded else Outcome.NARROW_FAILURE
        return Outcome.SUCCESS if succeeded else Outcome.FAILURE


def roll(reference: int, modifier: int = 0, *, die: Die = system_die) -> Roll:
    return Roll(reference, modifier, (die(10), die(10), die(10)))


def oppose(first: Roll, second: Roll, tiebreak: Tiebreak = Tiebreak.CLOSEST) -> Verdict:
    """The better grade wins, even if both fail. Equal grades go to the tie-break."""
    ours, theirs = first.outcome, second.outcome
    if ours is not theirs:
        reason = Reason.BETTER_GRADE if ours.succeeded or theirs.succeeded else Reason.BOTH_FAILED
        return higher_wins(ours.rank, theirs.rank, reason)
    if Tiebreak(tiebreak) is Tiebreak.MARGIN:
        return higher_wins(first.margin, second.margin, Reason.LARGER_MARGIN)
    return higher_wins(-abs(first.margin), -abs(second.margin), Reason.CLOSER)
