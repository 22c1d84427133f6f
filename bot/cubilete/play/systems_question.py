"""Asking which game system is meant."""

from collections.abc import Callable

from cubilete.language.i18n import Words
from cubilete.model.reply import Button, Reply
from cubilete.model.routes import Route, token
from cubilete.systems import TABLE_SYSTEMS


def which_system(words: Words, to: Callable[[int], Route]) -> Reply:
    """`to` is given the token of each system."""
    buttons = tuple(
        Button(words.plain(f"system.{system}"), to(token(system)), primary=True)
        for system in TABLE_SYSTEMS
    )
    return Reply(words.say("question.system"), buttons=buttons, private=True)


def system_for(pressed: int) -> str | None:
    return next((system for system in TABLE_SYSTEMS if token(system) == pressed), None)
