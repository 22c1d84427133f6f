"""Answering one interaction: in time, to the right eyes, and without ever running it again."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import TypeVar

import discord
from discord.utils import utcnow

from cubilete.discord_app import layout, retries
from cubilete.discord_app.command_mentions import CommandMentions
from cubilete.discord_app.lateness import DiscordClock
from cubilete.discord_app.layout import Message
from cubilete.discord_app.retries import FAILURES, already_acknowledged, persistently
from cubilete.engine import Engine
from cubilete.framework.context import Caller
from cubilete.language.i18n import Words
from cubilete.language.markup import join
from cubilete.model.errors import UserError
from cubilete.model.reply import Answer, Form, Reply, whisper

log = logging.getLogger(__name__)
T = TypeVar("T")
CONNECTIONS = 200  # discord.py sets no limit, and a service may open only 1,024 files
_DEFER_AFTER_SECONDS = 1.5  # of Discord's 3, leaving the rest for both trips


@dataclass(frozen=True, slots=True)
class Desk:
    """What all responders share."""

    engine: Engine
    clock: DiscordClock = field(default_factory=DiscordClock)
    mentions: CommandMentions = field(default_factory=CommandMentions)
    connections: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(CONNECTIONS))

    async def first_response(self, send: Callable[[], Awaitable[T]]) -> T:
        """A try is timed once it has a connection, or in a burst all would time out and requeue."""
        async with self.connections:
            return await persistently(send, retries.FIRST_RESPONSE)


class Responder:
    def __init__(self, interaction: discord.Interaction, caller: Caller, desk: Desk) -> None:
        self._interaction = interaction
        self._caller = caller
        self._desk = desk
        self._deferral: asyncio.Task[bool] | None = None
        self._placeholder_is_private: bool | None = None
        """None unless a "thinking…" message waits to be filled."""
        self._said_refused = False
        seconds_left = _DEFER_AFTER_SECONDS - desk.clock.age(interaction.id)
        self._late = seconds_left <= 0
        self._timer = asyncio.get_running_loop().call_later(seconds_left, self._start_deferring)

    async def acknowledge_if_late(self) -> None:
        if self._late:
            self._start_deferring()
            await self._was_deferred()

    @property
    def unanswerable(self) -> bool:
        """Then nothing should be done: a player who is shown nothing sends the command again."""
        return bool(self._deferral and self._deferral.done() and not self._deferral.result())

    async def refuse(self, error: UserError) -> None:
        await self.deliver(whisper(self._words.mistake(error)))

    async def deliver(self, answer: Answer) -> bool:
        """False if Discord would not take it all. Whatever was rolled is in the history anyway."""
        try:
            if isinstance(answer, Form):
                return await self._open_form(answer)
            explained = self._explained(answer) if self._caller.only_private else answer
            return await self._send_all(explained)
        finally:
            self._timer.cancel()

    @property
    def _words(self) -> Words:
        return self._desk.engine.words(self._caller)

    def _explained(self, reply: Reply) -> Reply:
        """Say that what was meant for the channel will not reach it."""
        if reply.all_private:
            return reply
        untrue = reply.text == self._words.say("call.posted")
        lines = [None if untrue else reply.text, self._words.say("hosting.only_private")]
        return replace(reply, text=join(lines, "\n"))

    def _log_failure(self, doing: str, error: Exception) -> None:
        log.warning(
            "Could not %s interaction %s: %s", doing, self._interaction.id, retries.why(error)
        )

    def _start_deferring(self) -> None:
        """Privately, since nobody knows yet whether the answer is a secret."""
        if self._deferral is None:
            thinking = self._interaction.message is None
            self._deferral = asyncio.create_task(self._defer(thinking=thinking, private=True))

    async def _defer(self, *, thinking: bool, private: bool) -> bool:
        interaction, sent_at = self._interaction, []
        self._placeholder_is_private = private if thinking else None

        async def send() -> discord.InteractionCallbackResponse | None:
            sent_at.append(utcnow().timestamp())
            return await interaction.response.defer(ephemeral=private, thinking=thinking)

        try:
            taken = await self._desk.first_response(send)
        except FAILURES as error:
            if already_acknowledged(error) and len(sent_at) > 1:  # by our own earlier try
                return True
            self._log_failure("acknowledge", error)
            return False
        self._desk.clock.accepted(interaction.id, sent_at[-1], taken.message_id if taken else None)
        return True

    async def _was_deferred(self) -> bool:
        self._timer.cancel()
        if self._deferral:
            await self._deferral
        return self._deferral is not None

    async def _open_form(self, form: Form) -> bool:
        if await self._was_deferred():  # a form can only be the first response
            return await self.deliver(
                whisper(self._words.mistake(UserError("error.form_too_late")))
            )
        interaction = self._interaction
        modal = layout.modal(form, self._caller.place.channel_id, interaction.id)
        try:
            await persistently(
                lambda: interaction.response.send_modal(modal), retries.FIRST_RESPONSE
            )
        except FAILURES as error:
            if not already_acknowledged(error):
                self._log_failure("answer", error)
                await self._say_if_refused(error, "hosting.answer_refused")
                return False
        if self._menu_used:
            await self._redraw_menu()
        return True

    async def _say_if_refused(self, error: Exception, key: str) -> None:
        """In words that are all ours, since it may be a user's that Discord objects to."""
        if self._said_refused or not retries.refused(error):
            return
        self._said_refused, notice = True, whisper(self._words.say(key))
        try:
            if self._deferral or self._interaction.response.is_done():
                await self._follow_up(notice, Message(notice.text))
            else:
                await self._respond(notice, Message(notice.text), in_place=False)
        except FAILURES as failure:
            self._log_failure("explain a refusal to", failure)

    async def _send_all(self, first: Reply) -> bool:
        """One message's failure does not hold back the next, which others may be waiting for."""
        caller, send, delivered = self._caller, self._send_first, True
        reply: Reply | None = first
        while reply:
            message = await layout.message(
                reply, caller.place.channel_id, self._words, self._desk.mentions
            )
            try:
                message_id = await send(reply, message)
            except FAILURES as error:
                self._log_failure("answer", error)
                key = "hosting.answer_refused" if reply.failed else "hosting.card_refused"
                await self._say_if_refused(error, key)
                message_id, delivered = None, False
            if reply.posted and message_id:
                await self._desk.engine.posted(caller, reply.posted, message_id)
            reply, send = reply.then, self._follow_up
        return delivered

    def _same_eyes(self, reply: Reply, *, private: bool | None) -> bool:
        """Whether the reply may go into a message of this kind, since an edit cannot change it."""
        return private == reply.private or bool(private and self._caller.only_private)

    async def _send_first(self, reply: Reply, message: Message) -> int | None:
        pressed = self._interaction.message if reply.replaces else None
        in_place = pressed is not None and self._same_eyes(reply, private=pressed.flags.ephemeral)
        if not in_place and self._menu_used:
            await self._redraw_menu()
        elif not await self._was_deferred():
            if not message.files:
                return await self._respond(reply, message, in_place=in_place)
            # An upload may outlast the 3 seconds. An edit pings nobody, and if it fails, the next
            # message falls into the placeholder: those two cases get a private one.
            private = bool(reply.private or reply.pings or reply.then)
            await self._defer(thinking=not in_place, private=private)
        if in_place or self._same_eyes(reply, private=self._placeholder_is_private):
            if message_id := await self._edit(message):
                return message_id
        elif self._placeholder_is_private:
            await self._edit(Message(self._words.say("call.posted")))
        return await self._follow_up(reply, message)

    @property
    def _menu_used(self) -> bool:
        data = self._interaction.data
        return bool(data and data.get("component_type") == discord.ComponentType.select.value)

    async def _redraw_menu(self) -> None:
        """Discord sends no second pick of the same choice until the menu's message is updated."""
        interaction = self._interaction
        assert interaction.message
        view = layout.as_it_is(interaction.message)
        try:
            if await self._was_deferred() or interaction.response.is_done():
                await interaction.edit_original_response(view=view)
            else:
                await self._desk.first_response(
                    lambda: interaction.response.edit_message(view=view)
                )
        except FAILURES as error:
            if not already_acknowledged(error):
                self._log_failure("redraw the menu of", error)
            if not already_acknowledged(error) and not interaction.response.is_done():
                self._start_deferring()
                await self._was_deferred()

    async def _respond(self, reply: Reply, message: Message, *, in_place: bool) -> int | None:
        response = self._interaction.response

        async def send() -> int | None:
            if in_place:
                await response.edit_message(**message.as_edit())
                return None
            return (
                await response.send_message(**message.as_new(), ephemeral=reply.private)
            ).message_id

        try:
            return await self._desk.first_response(send)
        except discord.HTTPException as error:
            if not already_acknowledged(error):
                raise
        # An earlier try went through after all, and only its receipt was lost.
        if not reply.posted:
            return None
        return (await persistently(self._interaction.original_response, retries.EDIT)).id

    async def _edit(self, message: Message) -> int | None:
        """The placeholder, or the pressed card. None if that failed."""
        try:
            edited = await persistently(
                lambda: self._interaction.edit_original_response(**message.as_edit()),
                retries.UPLOAD if message.files else retries.EDIT,
            )
        except FAILURES as error:
            self._log_failure("edit the reply to", error)
            return None
        self._placeholder_is_private = None
        return edited.id

    async def _follow_up(self, reply: Reply, message: Message) -> int | None:
        sent = await persistently(
            lambda: self._interaction.followup.send(
                **message.as_new(), ephemeral=reply.private, wait=True
            ),
            retries.UPLOAD if message.files else retries.FOLLOW_UP,
        )
        # A follow-up fills a placeholder that is still waiting, and takes its privacy.
        swallowed = self._placeholder_is_private and sent.flags.ephemeral
        self._placeholder_is_private = None
        if swallowed and not self._same_eyes(reply, private=True):
            return await self._follow_up(reply, message)
        return sent.id
