"""The feature's commands, and what its buttons do."""

from dataclasses import replace

from cubilete.features.contests import actions, opposed, routes
from cubilete.features.rolls.public import roll_number
from cubilete.framework.context import writes
from cubilete.framework.options import Option, user
from cubilete.framework.wiring import command, reading, writing
from cubilete.play.completion import Values
from cubilete.play.options import (
    AGAINST,
    AGAINST_MOD,
    CHARACTER,
    COMBAT,
    REASON,
    SIDE_MOD,
    SYSTEM,
    VALUE,
    VISIBILITY,
)

_CONTESTING = (SYSTEM, COMBAT, REASON, VISIBILITY)

COMMANDS = (
    command(
        "opposed challenge",
        writes(opposed.challenge),
        user("rival").required,
        VALUE,
        Option("against", about="rival_value", complete=Values(whose="rival")),
        *(SIDE_MOD, AGAINST_MOD, CHARACTER, *_CONTESTING),
    ),
    command(
        "opposed call",
        writes(opposed.call),
        user("first").required,
        user("second").required,
        replace(VALUE, complete=Values(whose="first")),
        Option("against", about="second_value", complete=Values(whose="second")),
        SIDE_MOD,
        AGAINST_MOD,
        *_CONTESTING,
    ),
    command(
        "opposed npc",
        writes(opposed.npc),
        *(VALUE, AGAINST.required, SIDE_MOD, AGAINST_MOD, CHARACTER, *_CONTESTING),
    ),
    command(
        "opposed compare",
        writes(opposed.compare),
        roll_number("first", "first_roll"),
        roll_number("second", "second_roll"),
    ),
)
HANDLERS = (
    reading(routes.Modify, actions.modify),
    writing(routes.Modified, actions.modified),
    writing(routes.Tap, actions.tap),
    writing(routes.Pick, actions.pick),
    writing(routes.Typed, actions.typed),
    writing(routes.Decline, actions.decline),
    writing(routes.Cancel, actions.cancel),
    writing(routes.GoAgain, actions.go_again),
    reading(routes.See, actions.see),
    writing(routes.Reveal, actions.reveal),
)
