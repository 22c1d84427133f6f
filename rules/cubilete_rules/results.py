"""What every system's results are made of. The enum values are what gets stored."""

from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    """The grades, best first. Only Sombra has the narrow ones."""

    CRITICAL = "critical"
    SUCCESS = "success"
    NARROW_SUCCESS = "narrow_success"
    NARROW_FAILURE = "narrow_failure"
    FAILURE = "failure"
    FUMBLE = "fumble"

    @property
    def rank(self) -> int:
        """Higher is better."""
        return _RANKS[self]

    @property
    def succeeded(self) -> bool:
        return _RANKS[self] > _RANKS[Outcome.NARROW_FAILURE]


_RANKS = {outcome: rank for rank, outcome in enumerate(reversed(Outcome))}


class Winner(StrEnum):
    FIRST = "first"
    SECOND = "second"
    TIE = "tie"


class Reason(StrEnum):
    """What decided a contest."""

    BETTER_GRADE = "better_grade"
    BOTH_FAILED = "both_failed"  # the better grade, when neither side succeeded
    CLOSER = "closer"
    LARGER_MARGIN = "larger_margin"
    HIGHER_TOTAL = "higher_total"
    BELOW_TEN = "below_ten"
    TIE = "tie"


@dataclass(frozen=True, slots=True)
class Verdict:
    winner: Winner
    reason: Reason


def higher_wins(first: int, second: int, reason: Reason) -> Verdict:
    if first == second:
        return Verdict(Winner.TIE, Reason.TIE)
    return Verdict(Winner.FIRST if first > second else Winner.SECOND, reason)
