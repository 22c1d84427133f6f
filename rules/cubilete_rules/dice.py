"""Where faces come from."""

import secrets
from collections import deque
from collections.abc import Callable, Iterable

Die = Callable[[int], int]
"""Given a number of sides, returns a face from 1 to that number."""


def system_die(sides: int) -> int:
    """Draw from the operating system. `randbelow` redraws instead of taking a biased remainder."""
    return secrets.randbelow(sides) + 1


class ScriptError(ValueError):
    """A scripted die ran out (`face` is None), or its next face does not fit the die."""

    def __init__(self, sides: int, face: int | None) -> None:
        super().__init__(f"no face left for a d{sides}" if face is None else f"not a d{sides} face")
        self.sides = sides
        self.face = face


class ScriptedDie:
    """Gives the faces that it was handed, in order: for physical dice, replays and tests."""

    def __init__(self, faces: Iterable[int] = ()) -> None:
        self._faces = deque(faces)

    def __call__(self, sides: int) -> int:
        if not self._faces:
            raise ScriptError(sides, None)
        if not 1 <= self._faces[0] <= sides:
            raise ScriptError(sides, self._faces[0])
        return self._faces.popleft()

    @property
    def remaining(self) -> tuple[int, ...]:
        return tuple(self._faces)

    def load(self, faces: Iterable[int]) -> None:
        """Replace the faces still to come."""
        self._faces = deque(faces)
