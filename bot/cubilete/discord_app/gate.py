"""Deciding at once which interactions are worked on, so that the work in hand stays bounded."""

import asyncio
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cubilete.model import limits
from cubilete.model.errors import UserError

_REMEMBERED = 10_000


class Gate:
    def __init__(self, capacity: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.in_hand = 0
        self._capacity = capacity
        self._clock = clock
        self._closing = False
        self._idle = asyncio.Event()
        self._seen: OrderedDict[int, None] = OrderedDict()
        self._recent: OrderedDict[int, deque[float]] = OrderedDict()

    def is_repeat(self, interaction_id: int) -> bool:
        """Catches a second delivery before it can answer. The store catches it across restarts."""
        if interaction_id in self._seen:
            return True
        self._seen[interaction_id] = None
        if len(self._seen) > _REMEMBERED:
            self._seen.popitem(last=False)
        return False

    def refusal(self, user_id: int | None) -> UserError | None:
        """Why not to take this one. Autocomplete names no user, since it is not counted."""
        if self._closing:
            return UserError("error.restarting")
        if self.in_hand >= self._capacity:
            return UserError("error.busy")
        if user_id is not None and not self._within_rate(user_id):
            window = limits.COMMAND_WINDOW_SECONDS
            return UserError("error.too_fast", limit=limits.COMMANDS_PER_WINDOW, seconds=window)
        return None

    def _within_rate(self, user_id: int) -> bool:
        now = self._clock()
        expired = now - limits.COMMAND_WINDOW_SECONDS
        while self._recent and next(iter(self._recent.values()))[-1] <= expired:
            self._recent.popitem(last=False)
        times = self._recent.setdefault(user_id, deque(maxlen=limits.COMMANDS_PER_WINDOW))
        if len(times) == times.maxlen and times[0] > expired:
            return False
        times.append(now)
        self._recent.move_to_end(user_id)
        return True

    @contextmanager
    def working(self) -> Iterator[None]:
        self.in_hand += 1
        self._idle.clear()
        try:
            yield
        finally:
            self.in_hand -= 1
            if not self.in_hand:
                self._idle.set()

    async def close(self) -> None:
        """Take nothing new, and wait for what is in hand."""
        self._closing = True
        if self.in_hand:
            await self._idle.wait()
