"""The database. A unit of work is a plain function of a connection; the store picks where it runs.

Writes to one table never overlap, on either database, so a unit of work may read and then write.
"""

from collections.abc import Callable
from typing import Protocol, TypeVar

from sqlalchemy import Connection

__all__ = ["Connection", "Store"]

T = TypeVar("T")


class Store(Protocol):
    location: str
    """Where the data is, with no password in it."""

    async def read(self, work: Callable[[Connection], T]) -> T: ...

    async def write(self, work: Callable[[Connection], T], *, within: int | None = None) -> T:
        """Run it in a transaction, and return once that is durable.

        `within` is the channel that the work keeps to, with its threads and the table that it
        has joined. None means any, and is needed to join or leave a table.
        """

    async def close(self) -> None: ...
