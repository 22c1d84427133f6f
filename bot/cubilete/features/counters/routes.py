"""The feature's buttons, menus and forms."""

from dataclasses import dataclass

from cubilete.model.routes import Draft, Route


class Undo(Route, name="track.undo"):
    draft: int


@dataclass(frozen=True, slots=True)
class Change:
    sheet: int
    counter: int
    amount: int
    created: bool = False
    maximum_before: str | None = None
    """Empty if it had none, and None if the maximum did not change."""


class Changed(Draft, kind="track.undo"):
    changes: tuple[Change, ...] = ()


class AlsoBlows(Route, name="track.blows"):
    draft: int
