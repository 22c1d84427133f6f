"""The bot: each interaction goes through the gate, to the engine, and back out."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from typing import Any
from weakref import WeakValueDictionary

import aiohttp
import discord
from discord import app_commands

from cubilete.discord_app import incoming, slash
from cubilete.discord_app.gate import Gate
from cubilete.discord_app.housekeeping import Housekeeping
from cubilete.discord_app.responding import Responder
from cubilete.discord_app.syncing import invite_link, sync_commands
from cubilete.engine import Engine, unexpected
from cubilete.model.errors import UserError
from cubilete.model.reply import Answer, Choice, Reply
from cubilete.operating.config import Settings
from cubilete.play.context import Caller
from cubilete.play.wiring import Command

log = logging.getLogger(__name__)
_AUTOCOMPLETE_SECONDS = 2
_REFUSAL_SECONDS = 3  # Discord takes no later answer, so a backlog of refusals stops growing
_CONNECTIONS = 200  # discord.py sets no limit, and a service may open only 1,024 files
_PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class Bot(discord.AutoShardedClient):
    def __init__(self, engine: Engine, settings: Settings) -> None:
        shards: dict[str, Any] = {
            "shard_count": settings.shard_count,
            "shard_ids": settings.shard_ids and list(settings.shard_ids),
        }
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            connector=aiohttp.TCPConnector(limit=0, limit_per_host=_CONNECTIONS),
            **shards,
        )
        self.engine = engine
        self.settings = settings
        self.gate = Gate(settings.max_pending)
        self.housekeeping = Housekeeping(self, engine.services)
        self.observe: Callable[[str, str, float], None] | None = None
        """Told each interaction's name, how it ended and how long it took."""
        self._card_locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self.tree = app_commands.CommandTree(
            self,
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=True
            ),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
        )
        self.tree.error(self._on_tree_error)
        slash.add_commands(self.tree, self._command, self._complete)

    async def setup_hook(self) -> None:
        log.info("Invite the bot with %s", invite_link(self))
        await self.tree.set_translator(slash.Translator())
        if 0 in (self.settings.shard_ids or [0]):  # so that of several processes, one does it
            await sync_commands(self.tree, self.engine.services.store, self.settings.guild_id)

    async def on_ready(self) -> None:
        log.info("Ready as %s in %d servers", self.user, len(self.guilds))
        self.housekeeping.start()

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.housekeeping.joined(guild.id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:  # an outage does not call this
        await self.housekeeping.left(guild.id)

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        # Slash commands go through the tree, so spare each of them a second task that does nothing.
        if event != "interaction" or args[0].type in _PRESSES:
            super().dispatch(event, *args, **kwargs)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        custom_id, values = incoming.pressed(interaction)
        await self._serve(
            interaction, "press", lambda caller: self.engine.press(caller, custom_id, values)
        )

    async def _command(
        self, interaction: discord.Interaction, command: Command, given: dict[str, Any]
    ) -> None:
        options = incoming.options_of(interaction, command, given)
        await self._serve(
            interaction,
            command.name,
            lambda caller: self.engine.command(caller, command.name, options),
        )

    async def _serve(
        self,
        interaction: discord.Interaction,
        name: str,
        work: Callable[[Caller], Awaitable[Answer]],
    ) -> None:
        if self.gate.is_repeat(interaction.id):
            return
        started, caller = time.perf_counter(), incoming.caller_of(interaction)
        responder = Responder(interaction, caller)
        if refusal := self.gate.refusal(caller.person.id):
            with suppress(TimeoutError):
                async with asyncio.timeout(_REFUSAL_SECONDS):
                    await responder.refuse(refusal)
            result = "refused"
        else:
            with self.gate.working():
                async with self._in_order(interaction.message):
                    answer = await work(caller)
                    delivered = await responder.deliver(answer, self.engine.posted)
            failed = isinstance(answer, Reply) and answer.failed
            result = "undelivered" if not delivered else "error" if failed else "ok"
        if self.observe:
            self.observe(name, result, time.perf_counter() - started)

    def _in_order(self, pressed: discord.Message | None) -> asyncio.Lock | nullcontext[None]:
        """Presses on one card take turns, or an older edit could land after a newer one."""
        return self._card_locks.setdefault(pressed.id, asyncio.Lock()) if pressed else nullcontext()

    async def _complete(
        self, interaction: discord.Interaction, command: Command, focused: str
    ) -> list[Choice]:
        if self.gate.refusal(None):
            return []
        caller = incoming.caller_of(interaction)
        given = {
            name: value
            for name, value in interaction.namespace
            if not isinstance(value, discord.Attachment)
        }
        options = incoming.options_of(interaction, command, given)
        with self.gate.working():
            try:
                async with asyncio.timeout(_AUTOCOMPLETE_SECONDS):
                    return await self.engine.complete(caller, command.name, focused, options)
            except TimeoutError:
                return []

    async def _on_tree_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError
    ) -> None:
        """For what fails outside the engine, such as a command from before an upgrade."""
        if interaction.type is discord.InteractionType.autocomplete:
            await interaction.response.autocomplete([])
            return
        caller = incoming.caller_of(interaction)
        stale = isinstance(
            error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch
        )
        mistake = UserError("error.old_command") if stale else unexpected("a slash command", error)
        await Responder(interaction, caller).refuse(mistake)
