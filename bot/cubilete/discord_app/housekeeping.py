"""Deleting a server's data 30 days after the bot was removed from it, and other hourly tidying."""

import asyncio
import logging
from collections.abc import Callable

import discord

from cubilete.model.errors import StoreUnavailableError
from cubilete.play.context import Services
from cubilete.store import Connection, upkeep

log = logging.getLogger(__name__)
_EVERY_SECONDS = 3_600


class Housekeeping:
    def __init__(self, client: discord.AutoShardedClient, services: Services) -> None:
        self._client = client
        self._services = services
        self._task: asyncio.Task[None] | None = None

    def start(self) -> None:
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._repeat())

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    async def joined(self, guild_id: int) -> None:
        await self._write(lambda db: upkeep.joined(db, guild_id))

    async def left(self, guild_id: int) -> None:
        await self._write(lambda db: upkeep.left(db, guild_id, self._services.clock()))

    async def _repeat(self) -> None:
        while True:
            await self.sweep()
            await asyncio.sleep(_EVERY_SECONDS)

    async def sweep(self) -> None:
        # Servers in an outage are still listed. A shard that is down says nothing of its servers.
        present = {guild.id for guild in self._client.guilds}
        shards = {number for number, shard in self._client.shards.items() if not shard.is_closed()}
        count = self._client.shard_count or 1

        def work(db: Connection) -> None:
            now = self._services.clock()
            for guild_id in upkeep.sweep(
                db, present, lambda id_: (id_ >> 22) % count in shards, now
            ):
                log.info("Deleted the data of server %s, which removed the bot", guild_id)

        await self._write(work)

    async def _write(self, work: Callable[[Connection], None]) -> None:
        try:
            await self._services.store.write(work)
        except StoreUnavailableError as outage:
            log.warning("Housekeeping waits for the next sweep: %s", outage)
