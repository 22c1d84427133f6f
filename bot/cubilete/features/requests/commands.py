"""The feature's commands, and what its buttons do."""

from dataclasses import replace

from cubilete.features.requests import actions, answering, asking, routes
from cubilete.model import limits
from cubilete.play.completion import Values
from cubilete.play.context import writes
from cubilete.play.options import AGAINST, REASON, SIDE_MOD, SYSTEM, VISIBILITY, Kind, Option, flag
from cubilete.play.wiring import command, reading, writing

COMMANDS = (
    command(
        "request",
        writes(asking.request),
        Option("value", about="asked", complete=Values(whose="*")).required,
        Option("who", Kind.MENTIONS, maximum=1_000),
        Option("dc", about="request_dc", complete=Values("dc")),
        replace(SIDE_MOD, about="mod"),
        replace(AGAINST, about="group_rival"),
        Option("successes", Kind.INTEGER, maximum=limits.EXTENDED_ROLLS),
        Option("attempts", Kind.INTEGER, maximum=limits.EXTENDED_ROLLS),
        *(flag("silent"), SYSTEM, VISIBILITY, REASON),
    ),
)
HANDLERS = (
    writing(routes.Tap, answering.tap),
    writing(routes.ForAbsent, answering.for_absent),
    writing(routes.ForAll, answering.for_all),
    reading(routes.Modify, answering.modify),
    writing(routes.Modified, answering.modified),
    writing(routes.Typed, answering.typed),
    writing(routes.Close, actions.close),
    writing(routes.Reopen, actions.reopen),
    reading(routes.See, actions.see),
    writing(routes.Reveal, actions.reveal),
)
