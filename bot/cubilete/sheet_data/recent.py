"""What was lately worked out from one sheet, since players do the same things all evening."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")
_KEPT = 8


class Recent:
    __slots__ = ("_known",)

    def __init__(self) -> None:
        self._known: dict[Hashable, Any] = {}

    def get(
        self, key: Hashable, work_out: Callable[[], T], keep: Callable[[], bool] = lambda: True
    ) -> T:
        found: T | None = self._known.get(key)
        if found is None:
            found = work_out()
            if len(self._known) >= _KEPT:
                self._known.clear()
            if keep():
                self._known[key] = found
        return found
