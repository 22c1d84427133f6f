"""Answering one interaction: in time, to the right eyes, and without ever running it again."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

import aiohttp
import discord

from cubilete.discord_app import rendering
from cubilete.model.errors import UserError
from cubilete.model.reply import Answer, Form, Posted, Reply, whisper
from cubilete.play.context import Caller

log = logging.getLogger(__name__)
_DEFER_AFTER_SECONDS = 1.5  # of Discord's 3, leaving the rest for both trips
_ALREADY_ACKNOWLEDGED = 40060
_SEND_FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)
OnPosted = Callable[[Caller, Posted, int], Awaitable[None]]


class Responder:
    def __init__(self, interaction: discord.Interaction, caller: Caller) -> None:
        self._interaction = interaction
        self._caller = caller
        self._deferral: asyncio.Task[None] | None = None
        self._timer = asyncio.get_running_loop().call_later(
            _DEFER_AFTER_SECONDS, self._start_deferring
        )

    def _start_deferring(self) -> None:
        self._deferral = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        """Privately, since nobody knows yet whether the answer is a secret."""
        on_message = self._interaction.message is not None
        try:
            await self._interaction.response.defer(
                ephemeral=not on_message, thinking=not on_message
            )
        except _SEND_FAILURES as error:
            log.warning(
                "Could not acknowledge interaction %s: %s", self._interaction.id, _why(error)
            )

    async def refuse(self, error: UserError) -> None:
        await self.deliver(self._refusal(error))

    async def deliver(self, answer: Answer, posted: OnPosted | None = None) -> bool:
        """False if Discord would not take it. Whatever was rolled is in the history regardless."""
        try:
            reply = await self._open_form(answer) if isinstance(answer, Form) else answer
            send = self._send_first
            while reply:
                message = await rendering.message(reply, self._channel_id, self._caller.words())
                message_id = await send(reply, message)
                if posted and reply.posted and message_id:
                    await posted(self._caller, reply.posted, message_id)
                reply, send = reply.then, self._follow_up
        except _SEND_FAILURES as error:
            log.warning("Could not answer interaction %s: %s", self._interaction.id, _why(error))
            return False
        finally:
            self._timer.cancel()
        return True

    def _refusal(self, error: UserError) -> Reply:
        return whisper(self._caller.words().mistake(error))

    @property
    def _channel_id(self) -> int:
        return self._caller.place.channel_id

    async def _was_deferred(self) -> bool:
        self._timer.cancel()
        if self._deferral:
            await self._deferral
        return self._deferral is not None

    async def _open_form(self, form: Form) -> Reply | None:
        if await self._was_deferred():  # a form can only be the first response
            return self._refusal(UserError("error.form_too_late"))
        await self._interaction.response.send_modal(rendering.modal(form, self._channel_id))
        return None

    async def _send_first(self, reply: Reply, message: dict[str, Any]) -> int | None:
        interaction, pressed = self._interaction, self._interaction.message
        # An edit cannot change who sees a message.
        in_place = reply.replaces and pressed and pressed.flags.ephemeral == reply.private
        if not await self._was_deferred():
            return await self._respond(reply, message, in_place=bool(in_place))
        if in_place or (pressed is None and reply.private):
            await interaction.edit_original_response(**_as_edit(message))
            return None
        if pressed is None:  # or the follow-up would fill the private placeholder
            await interaction.edit_original_response(
                content=self._caller.words().say("call.posted")
            )
        return await self._follow_up(reply, message)

    async def _respond(
        self, reply: Reply, message: dict[str, Any], *, in_place: bool
    ) -> int | None:
        response = self._interaction.response
        try:
            if in_place:
                await response.edit_message(**_as_edit(message))
                return None
            return (await response.send_message(**message, ephemeral=reply.private)).message_id
        except discord.HTTPException as error:
            # discord.py retries a 5xx, and the first try may have gone through after all.
            if error.code != _ALREADY_ACKNOWLEDGED or reply.failed:
                raise
            return None

    async def _follow_up(self, reply: Reply, message: dict[str, Any]) -> int | None:
        sent = await self._interaction.followup.send(**message, ephemeral=reply.private, wait=True)
        return sent.id


def _as_edit(message: dict[str, Any]) -> dict[str, Any]:
    return {"attachments" if key == "files" else key: value for key, value in message.items()}


def _why(error: Exception) -> str:
    """Not the error's own text, which may hold the URL and so the interaction's token."""
    if isinstance(error, discord.HTTPException):
        return f"HTTP {error.status}, code {error.code}"
    return type(error).__name__
