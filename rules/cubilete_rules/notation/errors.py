"""Why a text cannot be rolled, and the limits that keep every roll quick."""

from enum import StrEnum

MAX_LENGTH = 200
MAX_DEPTH = 20
MAX_REPEATS = 20
MAX_DICE = 1_000
MAX_SIDES = 10_000
MAX_NUMBER = 1_000_000_000


class Problem(StrEnum):
    EXPECTED_VALUE = "expected_value"
    UNEXPECTED = "unexpected"
    UNCLOSED_BRACKET = "unclosed_bracket"
    BARE_COMPARISON = "bare_comparison"
    DIVISION_BY_ZERO = "division_by_zero"
    ENDLESS = "endless"
    PLAIN_DSHARP_ONLY = "plain_dsharp_only"
    KEEP_COUNT = "keep_count"
    TOO_LONG = "too_long"
    TOO_DEEP = "too_deep"
    TOO_LARGE = "too_large"
    REPEAT_COUNT = "repeat_count"
    DICE_COUNT = "dice_count"
    SIDE_COUNT = "side_count"
    HIDDEN_TERM = "hidden_term"
    FOREIGN_MODIFIER = "foreign_modifier"
    ADVANTAGE = "advantage"
    DETACHED_EXPLOSION = "detached_explosion"


class NotationError(ValueError):
    """`position` indexes the text, where one place is to blame; `limit` is the one broken."""

    def __init__(
        self, problem: Problem, position: int | None = None, limit: int | None = None
    ) -> None:
        super().__init__(problem.value if position is None else f"{problem.value} at {position}")
        self.problem = problem
        self.position = position
        self.limit = limit


class HiddenTermError(NotationError):
    """The words after a roll hold more of it. The text could be meant in either of two ways."""

    def __init__(self, position: int, as_roll: str, as_words: str) -> None:
        super().__init__(Problem.HIDDEN_TERM, position)
        self.as_roll = as_roll
        self.as_words = as_words
