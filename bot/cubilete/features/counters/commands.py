"""The feature's commands, and what its buttons do."""

from dataclasses import replace

from cubilete.features.counters import actions, changes, routes
from cubilete.framework.context import reads, writes
from cubilete.framework.options import Option, flag
from cubilete.framework.wiring import command, writing
from cubilete.play.options import ANY_CHARACTER, CHARACTER, NAME

_COUNTER = replace(NAME, about="counter", complete=actions.complete).required
_WHOSE = replace(CHARACTER, about="whose_counter", complete=actions.complete_character)
_WHICH = flag("hidden", "which_counter")

COMMANDS = (
    command(
        "track set",
        writes(actions.set_),
        *(
            _COUNTER,
            Option("value", about="counter_value"),
            Option("max"),
            _WHOSE,
            flag("hidden"),
        ),
    ),
    command(
        "track change",
        writes(actions.change),
        _COUNTER,
        Option("amount").required,
        _WHOSE,
        _WHICH,
    ),
    command("track show", reads(actions.show), ANY_CHARACTER),
    command("track remove", writes(actions.remove), _COUNTER, CHARACTER, _WHICH),
)
HANDLERS = (
    writing(routes.Undo, changes.undo),
    writing(routes.AlsoBlows, changes.also_blows),
)
