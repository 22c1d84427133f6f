"""The order of a fight."""

from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Turn:
    name: str
    value: int
    tie: int | None = None
    sheet_id: int | None = None
    user_id: int | None = None
    secret: bool = False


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

    def without(self, leaving: Turn) -> "TurnOrder":
        """If it was the leaver's turn, it passes to whoever was next."""
        at = self.turns.index(leaving)
        turns = self.turns[:at] + self.turns[at + 1 :]
        current = self.current - (at < self.current)
        if turns and current == len(turns):
            return replace(self, turns=turns, current=0, round=self.round + 1)
        return replace(self, turns=turns, current=current)
