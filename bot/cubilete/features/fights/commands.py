"""The feature's commands, and what its buttons do."""

from dataclasses import replace

from cubilete.features.fights import routes, turns
from cubilete.play.completion import Values
from cubilete.play.context import reads, writes
from cubilete.play.options import CHARACTER, NAME_ROOM, Option
from cubilete.play.wiring import command, writing

COMMANDS = (
    command(
        "turns start",
        writes(turns.start),
        Option("by", complete=Values(whose="*", links=False)).required,
        Option("tie", complete=Values(whose="*", links=False)),
        Option("npcs"),
    ),
    command(
        "turns add",
        writes(turns.add),
        replace(CHARACTER, name="name", about="joiner").required,
        Option("value", about="initiative"),
    ),
    command(
        "turns remove",
        writes(turns.remove),
        Option("name", about="leaver", maximum=NAME_ROOM, complete=turns.complete).required,
    ),
    command("turns next", writes(turns.next_)),
    command("turns show", reads(turns.show)),
    command("turns end", writes(turns.end)),
)
HANDLERS = (writing(routes.Next, turns.press_next),)
