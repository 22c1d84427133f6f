"""The feature's commands, and what its buttons do."""

from dataclasses import replace

from cubilete.features.history import actions, exports, routes
from cubilete.features.rolls.completion import roll_number
from cubilete.play.completion import Values
from cubilete.play.context import reads, writes
from cubilete.play.options import SIDE_MOD, Option, choice, user
from cubilete.play.wiring import command, reading

COMMANDS = (
    command("history list", reads(actions.list_), user("player")),
    command("history show", reads(actions.show), roll_number("number")),
    command(
        "history adjust",
        writes(actions.adjust),
        roll_number("number"),
        replace(SIDE_MOD, about="new_mod"),
        Option("dc", about="new_dc", complete=Values("dc")),
    ),
    command("history export", exports.history, choice("format", *exports.FORMATS)),
)
HANDLERS = (reading(routes.Page, actions.turn_page),)
