"""The order of a fight, and the conditions that run out with it."""

from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Condition:
    name: str
    penalty: int = 0
    """Positive is worse, in every system."""
    only: tuple[str, ...] = ()
    turns: int | None = None
    """How many of its bearer's turns have yet to end."""
    fresh: bool = False
    """It was added in its bearer's own turn, which does not count."""


@dataclass(frozen=True, slots=True)
class Turn:
    """A place in the order. With a sheet, `name` and `user_id` are read from the sheet."""

    name: str
    value: int
    tie: int | None = None
    sheet_id: int | None = None
    user_id: int | None = None
    secret: bool = False
    id: int = 0
    only_round: int | None = None
    """The round of an extra action."""


@dataclass(frozen=True, slots=True)
class Tick:
    """What the end of a turn did to a condition."""

    sheet_id: int
    before: Condition
    after: Condition | None


@dataclass(frozen=True, slots=True)
class Pass:
    """A turn that was left, with all that going back to it must restore."""

    turn_id: int
    round: int
    ticks: tuple[Tick, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class TurnOrder:
    channel_id: int
    by: str
    tie: str
    turns: tuple[Turn, ...]
    current: int = 0
    round: int = 1
    step: int
    """Changes whenever the turn passes, so that a Next button works once."""
    trail: tuple[Pass, ...] = ()

    @property
    def now(self) -> Turn:
        return self.turns[self.current]

    @property
    def this_round(self) -> list[Turn]:
        return [turn for turn in self.turns if turn.only_round in (None, self.round)]

    def forward(self) -> "TurnOrder":
        """At the next place, whatever state its holder is in."""
        order = self
        while True:
            rounds, current = divmod(order.current + 1, len(order.turns))
            order = replace(order, current=current, round=order.round + rounds)
            if order.now.only_round in (None, order.round):
                return order

    def without(self, leaves: Callable[[Turn], bool]) -> "TurnOrder":
        """If it was a leaver's turn, it passes to whoever was next."""
        staying = tuple(turn for turn in self.turns if not leaves(turn))
        if not any(turn.only_round is None for turn in staying):
            return replace(self, turns=(), current=0)
        order = self
        while leaves(order.now):
            order = order.forward()
        return replace(order, turns=staying, current=staying.index(order.now))
