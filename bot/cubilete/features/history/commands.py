"""The feature's commands, and what its buttons do."""

from dataclasses import replace

from cubilete.features.history import actions, changes, exports, pages, routes
from cubilete.features.rolls.public import roll_number
from cubilete.framework.context import reads, writes
from cubilete.framework.options import Option, choice, flag, user
from cubilete.framework.wiring import command, reading
from cubilete.play.completion import Values
from cubilete.play.options import ANY_CHARACTER, REASON, SIDE_MOD

COMMANDS = (
    command(
        "history list",
        pages.list_,
        user("player"),
        replace(ANY_CHARACTER, about="history_character"),
        replace(REASON, about="history_reason"),
        flag("changes"),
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
HANDLERS = (reading(routes.Page, pages.turn_page), reading(routes.ChangesPage, changes.turn_page))
