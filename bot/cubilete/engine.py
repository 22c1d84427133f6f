"""What a front end talks to: it runs the action, and turns any exception into a reply."""

import logging
import secrets
from collections.abc import Awaitable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from cachetools import LRUCache

from cubilete.commands import COMMANDS, HANDLERS
from cubilete.framework import questions
from cubilete.framework.context import Caller, Job, Services, writes
from cubilete.framework.options import Kind
from cubilete.framework.wiring import Command
from cubilete.language.i18n import Words, shown_name
from cubilete.language.text import visible
from cubilete.model.errors import (
    AlreadyHandledError,
    StoreUnavailableError,
    SystemNeededError,
    UserError,
)
from cubilete.model.reply import Answer, Choice, Form, Posted, Reply
from cubilete.model.routes import Draft, Route, from_id
from cubilete.model.tables import Mentions, Person
from cubilete.play import calls, systems_question
from cubilete_rules import ScriptError

log = logging.getLogger(__name__)
Options = Mapping[str, Any]


class ChooseSystem(Route, name="system"):
    draft: int
    system: int


class Unfinished(Draft, kind="system"):
    """A command that waits to be told its game system."""

    command: str
    options: dict[str, Any]


class Engine:
    def __init__(self, services: Services) -> None:
        self.services = services
        self._languages: LRUCache[int, str] = LRUCache(10_000)

    def words(self, caller: Caller) -> Words:
        """In the table's language as it was last seen here, without asking the database."""
        return caller.words(self._languages.get(caller.place.channel_id))

    async def _answer(self, job: Job, doing: str, work: Awaitable[Answer]) -> Answer:
        answer, channel_id = await _guarded(job, doing, work), job.caller.place.channel_id
        if job.words and job.words.language != job.words.client:
            self._languages[channel_id] = job.words.language
        elif job.words and self._languages.get(channel_id) != job.words.language:
            self._languages.pop(channel_id, None)  # it may have been only this caller's own
        return answer

    async def command(self, caller: Caller, name: str, options: Options) -> Answer:
        job = Job(caller, self.services)
        return await self._answer(job, f"/{name}", _run(job, COMMANDS[name], options))

    async def press(self, caller: Caller, custom_id: str, values: Sequence[str] = ()) -> Answer:
        """A button, or a menu or form with its values."""
        job = Job(caller, self.services)
        return await self._answer(job, custom_id.partition(":")[0], _press(job, custom_id, values))

    async def complete(
        self, caller: Caller, name: str, focused: str, options: Options
    ) -> list[Choice]:
        job, declared, others = Job(caller, self.services), COMMANDS[name].options, {}
        for option in declared:
            if options.get(option.name) is not None and option.kind is not Kind.INTEGER:
                with suppress(UserError):
                    others[option.name] = (
                        option.checked(options[option.name], caller.words().client) or ""
                    )
        complete = next(option.complete for option in declared if option.name == focused)
        typed = others.get(focused, str(options.get(focused) or ""))[:200]
        try:
            return await job.read(lambda ctx: complete(ctx, typed, others)) if complete else []
        except (UserError, StoreUnavailableError):
            return []
        except Exception:
            log.exception("Autocomplete failed in /%s", name)
            return []

    async def posted(self, caller: Caller, posted: Posted, message_id: int) -> None:
        job = Job(replace(caller, interaction_id=None), self.services)
        await _guarded(job, posted.kind, writes(calls.note_message)(job, posted, message_id))


async def _run(job: Job, command: Command, typed: Options) -> Answer:
    client, options = job.caller.words().client, {}
    for option in command.options:
        value = typed.get(option.name)
        if value is not None and (value := option.checked(value, client)) is not None:
            options[option.name] = value
        elif option.is_required:
            raise UserError("error.missing", option=shown_name(option.name, client))
    try:
        return await command.action(job, **options)
    except SystemNeededError:
        kept = {k: asdict(v) if isinstance(v, Person | Mentions) else v for k, v in options.items()}
        return await job.write(
            lambda ctx: systems_question.which_system(
                ctx.words,
                partial(ChooseSystem, questions.keep(ctx, Unfinished(command.name, kept))),
            )
        )


async def _press(job: Job, custom_id: str, values: Sequence[str]) -> Answer:
    name, fields = from_id(custom_id, job.caller.place.channel_id) or ("", [])
    if name == ChooseSystem.name:
        return await _run_with_system(job, ChooseSystem(*fields))
    if name not in HANDLERS:
        raise UserError("error.gone")
    route, action = HANDLERS[name]
    return await action(job, route(*fields), *map(visible, values))


async def _run_with_system(job: Job, to: ChooseSystem) -> Answer:
    system = systems_question.system_for(to.system)
    kept = await job.read(lambda ctx: questions.recall(ctx, Unfinished, to.draft))
    command, options = COMMANDS[kept.command], {**kept.options, "system": system}
    for option in command.options:
        if (value := options.get(option.name)) and option.kind is Kind.USER:
            options[option.name] = Person(**value)
        elif value and option.kind is Kind.MENTIONS:
            options[option.name] = Mentions(
                value["text"], tuple(Person(**p) for p in value["people"])
            )
    # Taken in the command's own transaction, so that a double tap runs it once.
    job.before_write = lambda ctx: questions.take(ctx, Unfinished, to.draft)
    reply = await _run(job, command, options)
    if isinstance(reply, Form):
        return reply
    assert job.words
    if reply.private:
        return questions.answered(reply)
    return questions.answered(Reply(job.words.say(f"system.{system}"))).followed_by(reply)


def unexpected(doing: str, fault: Exception) -> UserError:
    """Log the fault, and give the apology whose reference matches the log line."""
    reference = secrets.token_hex(4)
    log.error("Unexpected error %s in %s", reference, doing, exc_info=fault)
    return UserError("error.unexpected", reference=reference)


async def _guarded(job: Job, doing: str, work: Awaitable[Answer]) -> Answer:
    try:
        return await work
    except UserError as mistake:
        error = mistake
        if job.words is None:  # it never reached the table, whose language it should be in
            with suppress(StoreUnavailableError):
                await job.read(lambda ctx: None)
    except ScriptError as script:
        key = "error.dice_ran_out" if script.face is None else "error.wrong_face"
        error = UserError(key, sides=script.sides, face=script.face)
    except AlreadyHandledError:
        error = UserError("error.already_handled")
    except StoreUnavailableError as outage:
        log.error("The database is unavailable (%s): %s", doing, outage)
        error = UserError("error.store_unavailable")
    except Exception as fault:
        error = unexpected(doing, fault)
    words = job.words or job.caller.words()
    try:
        text = words.mistake(error)
    except Exception as fault:  # a sentence or a slot that the catalogue lacks
        text = words.mistake(unexpected(doing, fault))
    return Reply(text, buttons=error.buttons, private=True, failed=True)
