"""The feature's commands, and what its buttons do."""

from dataclasses import replace

from cubilete.features.requests import actions, create, replies, routes
from cubilete.framework.context import writes
from cubilete.framework.options import Kind, Option, flag
from cubilete.framework.wiring import command, reading, writing
from cubilete.model import limits
from cubilete.play.completion import Values
from cubilete.play.options import AGAINST, REASON, SIDE_MOD, SYSTEM, VISIBILITY

COMMANDS = (
    command(
        "request",
        writes(create.request),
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
    writing(routes.Tap, replies.tap),
    writing(routes.ForAbsent, replies.for_absent),
    writing(routes.ForAll, replies.for_all),
    reading(routes.Modify, replies.modify),
    writing(routes.Modified, replies.modified),
    writing(routes.Typed, replies.typed),
    writing(routes.Close, actions.close),
    writing(routes.Reopen, actions.reopen),
    reading(routes.See, actions.see),
    writing(routes.Reveal, actions.reveal),
)
