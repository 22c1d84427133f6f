"""The feature's commands."""

from dataclasses import replace

from cubilete.features.turns import actions, groups
from cubilete.framework.context import reads, writes
from cubilete.framework.options import Option
from cubilete.framework.wiring import command
from cubilete.play.completion import Values
from cubilete.play.options import CHARACTER, NAME_ROOM

_IN_ORDER = Option("name", about="leaver", maximum=NAME_ROOM, complete=actions.complete).required

COMMANDS = (
    command(
        "turns start",
        writes(actions.start),
        Option("by", complete=Values(whose="*", links=False)).required,
        Option("tie", complete=Values(whose="*", links=False)),
        Option("npcs", complete=groups.complete),
    ),
    command(
        "turns add",
        writes(actions.add),
        replace(CHARACTER, name="name", about="joiner").required,
        Option("value", about="initiative"),
    ),
    command("turns remove", writes(actions.remove), _IN_ORDER),
    command("turns next", writes(actions.next_)),
    command("turns back", writes(actions.back)),
    command("turns extra", writes(actions.extra), replace(_IN_ORDER, about="extra_action")),
    command("turns show", reads(actions.show)),
    command("turns end", writes(actions.end)),
)

HANDLERS = ()
