"""The feature's commands."""

from dataclasses import replace

from cubilete.features.conditions import actions
from cubilete.framework.context import writes
from cubilete.framework.options import Kind, Option
from cubilete.framework.wiring import command
from cubilete.model import limits
from cubilete.play.options import CHARACTER, NAME

_CONDITION = replace(NAME, about="condition", complete=actions.complete).required

COMMANDS = (
    command(
        "condition add",
        writes(actions.add),
        _CONDITION,
        Option("penalty"),
        Option("rounds", Kind.INTEGER, maximum=limits.NUMBER),
        Option("only"),
        CHARACTER,
    ),
    command("condition remove", writes(actions.remove), _CONDITION, CHARACTER),
)

HANDLERS = ()
