"""The feature's commands, and what its buttons do."""

from dataclasses import replace

from cubilete.features.history import actions, exports, listing, routes
from cubilete.features.rolls.completion import roll_number
from cubilete.play.completion import Values
from cubilete.play.context import reads, writes
from cubilete.play.options import ANY_CHARACTER, REASON, SIDE_MOD, Option, choice, user
from cubilete.play.wiring import command, reading

COMMANDS = (
    command(
        "history list",
        listing.list_,
        user("player"),
        replace(ANY_CHARACTER, about="history_character"),
        replace(REASON, about="history_reason"),
    ),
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
HANDLERS = (reading(routes.Page, listing.turn_page),)
