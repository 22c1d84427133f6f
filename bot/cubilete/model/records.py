"""What the store keeps, as frozen data. Field names are the stored names, so they do not change."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from cubilete.sheet_data.values import Amount
from cubilete_rules import Outcome, Verdict, Winner
from cubilete_rules.sombra import Tiebreak

DICE = "dice"  # what `/roll` stores as its system


class Visibility(StrEnum):
    PUBLIC = "public"
    SECRET = "secret"
    BLIND = "blind"


class State(StrEnum):
    OPEN = "open"
    DONE = "done"
    DECLINED = "declined"
    CANCELLED = "cancelled"


@dataclass(frozen=True, slots=True)
class Person:
    id: int
    name: str
    bot: bool = False


@dataclass(frozen=True, slots=True)
class Mentions:
    """An option's text, and what the front end knows of the people mentioned in it."""

    text: str
    people: tuple[Person, ...] = ()


@dataclass(frozen=True, slots=True)
class Place:
    channel_id: int
    parent_id: int | None = None
    """The channel or forum that this thread is in."""
    guild_id: int | None = None
    private_thread: bool = False

    @property
    def root_id(self) -> int:
        return self.parent_id or self.channel_id


class Viewer(NamedTuple):
    id: int
    is_gm: bool


ANYONE = Viewer(id=0, is_gm=False)
"""Who a public card is written for."""


@dataclass(frozen=True, slots=True)
class Table:
    id: int
    guild_id: int | None
    system: str | None = None
    language: str | None = None
    tiebreak: Tiebreak = Tiebreak.CLOSEST


class Stakes(NamedTuple):
    """The bare numbers of an attempt."""

    value: int
    difficulty: int = 0
    modifier: int = 0


@dataclass(frozen=True, slots=True)
class Attempt:
    """Everything that is settled before the dice are thrown."""

    system: str
    value: Amount
    difficulty: Amount | None = None
    modifier: Amount | None = None

    @property
    def stakes(self) -> Stakes:
        difficulty = self.difficulty.number if self.difficulty else 0
        return Stakes(self.value.number, difficulty, self.modifier.number if self.modifier else 0)

    @property
    def secret(self) -> bool:
        return self.secret_total or bool(self.difficulty and self.difficulty.secret)

    @property
    def secret_total(self) -> bool:
        return self.value.secret or bool(self.modifier and self.modifier.secret)

    @property
    def masked_total(self) -> bool:
        """Whether the numbers behind the total have been taken out."""
        return any(a and a.secret and a.total is None for a in (self.value, self.modifier))

    def masked(self) -> "Attempt":
        return Attempt(
            self.system,
            self.value.masked(),
            self.difficulty and self.difficulty.masked(),
            self.modifier and self.modifier.masked(),
        )


@dataclass(frozen=True, slots=True)
class Adjustment:
    """How a roll stood before someone regraded it."""

    by_id: int | None
    by_name: str
    attempt: Attempt
    total: int | None
    outcome: Outcome | None


@dataclass(frozen=True, slots=True)
class Recipe:
    """A rolling command as it was typed, for the Again button."""

    system: str
    value: str
    dc: str = ""
    mod: str = ""
    reason: str = ""
    times: int = 1
    visibility: Visibility = Visibility.PUBLIC
    sheet_id: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Roll:
    channel_id: int
    number: int
    time: datetime
    user_id: int | None
    """None for a contest's NPC side, and once the roller has asked to be forgotten."""
    user_name: str
    character: str | None
    by_gm: bool = False
    """A GM rolled it in a player's place."""
    attempt: Attempt
    faces: tuple[int, ...]
    total: int | None
    outcome: Outcome | None
    chance: float | None = None
    working: str = ""
    reason: str = ""
    visibility: Visibility
    gm_sees: bool
    """False for a secret made while the table had no GM."""
    revealed_from: Visibility | None = None
    rival_id: int | None = None
    """The other side of a contest, who shares its secret."""
    request: int | None = None
    recipe: Recipe | None = None
    """Kept on the first roll of a command."""
    repeat_of: int | None = None
    repeated_at: datetime | None = None
    adjustments: tuple[Adjustment, ...] = ()

    @property
    def hidden(self) -> bool:
        return self.visibility is not Visibility.PUBLIC

    @property
    def involves_npc(self) -> bool:
        return self.attempt.secret or any(earlier.attempt.secret for earlier in self.adjustments)

    def seen_by(self, viewer: Viewer) -> "Roll":
        """Without an NPC's numbers, or anything that gives them away, unless for a GM."""
        if viewer.is_gm or not self.involves_npc:
            return self
        adjustments = tuple(
            replace(
                a, attempt=a.attempt.masked(), total=None if a.attempt.secret_total else a.total
            )
            for a in self.adjustments
        )
        return replace(
            self,
            attempt=self.attempt.masked(),
            total=None if self.attempt.secret_total else self.total,
            chance=None if self.attempt.secret else self.chance,
            working="",
            adjustments=adjustments,
        )


@dataclass(frozen=True, slots=True)
class Side:
    """One side of a contest. It has committed once `ready`, and `attempt` is then fixed."""

    user_id: int | None
    user_name: str
    character: str | None = None
    asked: str = ""
    """What to read from this player's sheet when they tap. Empty lets them choose."""
    modifier: Amount | None = None
    attempt: Attempt | None = None
    ready: bool = False
    by_gm: bool = False
    automatic: bool = False
    """An NPC or a bare number, for which nobody has to tap."""

    @property
    def secret(self) -> bool:
        return any(part and part.secret for part in (self.attempt, self.modifier))


@dataclass(frozen=True, slots=True, kw_only=True)
class Call:
    """What contests and requests share: someone asked for dice, and a card is waiting."""

    channel_id: int
    number: int
    time: datetime
    opener_id: int | None
    state: State = State.OPEN
    system: str
    reason: str = ""
    visibility: Visibility
    gm_sees: bool
    message_id: int | None = None

    @property
    def hidden(self) -> bool:
        return self.visibility is not Visibility.PUBLIC


@dataclass(frozen=True, slots=True, kw_only=True)
class Contest(Call):
    sides: tuple[Side, Side]
    tiebreak: Tiebreak
    combat: bool = False
    challenge: bool = False
    """The second side may decline."""
    first_roll: int | None = None
    second_roll: int | None = None
    verdict: Verdict | None = None
    rematch: int | None = None

    @property
    def roll_numbers(self) -> list[int]:
        return [number for number in (self.first_roll, self.second_roll) if number]

    def result_of(self, roll_number: int) -> str:
        """`won`, `lost` or `tie`, for one of its two rolls."""
        if self.verdict is None or self.verdict.winner is Winner.TIE:
            return "tie"
        won = (self.verdict.winner is Winner.FIRST) == (roll_number == self.first_roll)
        return "won" if won else "lost"


@dataclass(frozen=True, slots=True)
class Seat:
    user_id: int
    name: str
    roll: int | None = None
    by_gm: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Request(Call):
    asked: str
    difficulty: Amount | None
    modifier: Amount | None
    seats: tuple[Seat, ...]
    open_to_all: bool

    @property
    def missing(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.roll is None]

    @property
    def takes_answers(self) -> bool:
        """A request to everyone lets latecomers in until a GM closes it."""
        return self.state is State.OPEN or (self.state is State.DONE and self.open_to_all)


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
