"""The feature's commands, and what its buttons do."""

from dataclasses import replace

from cubilete.features.requests import actions, routes
from cubilete.play.completion import Values
from cubilete.play.context import writes
from cubilete.play.options import REASON, SIDE_MOD, SYSTEM, VISIBILITY, Kind, Option
from cubilete.play.wiring import command, reading, writing

COMMANDS = (
    command(
        "request",
        writes(actions.request),
        Option("value", about="asked", complete=Values(whose="*")).required,
        Option("who", Kind.MENTIONS, maximum=1_000),
        Option("dc", about="request_dc", complete=Values("dc")),
        replace(SIDE_MOD, about="mod"),
        *(SYSTEM, VISIBILITY, REASON),
    ),
)
HANDLERS = (
    writing(routes.Tap, actions.tap),
    writing(routes.ForAbsent, actions.for_absent),
    writing(routes.Typed, actions.typed),
    writing(routes.Close, actions.close),
    reading(routes.See, actions.see),
    writing(routes.Reveal, actions.reveal),
)
