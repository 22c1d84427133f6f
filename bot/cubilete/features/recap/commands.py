"""The feature's commands, and what its buttons do."""

from cubilete.features.recap import actions
from cubilete.framework.context import reads
from cubilete.framework.options import Kind, Option
from cubilete.framework.wiring import command, reading

COMMANDS = (
    command("history recap", reads(actions.recap), Option("days", Kind.INTEGER, maximum=365)),
)

HANDLERS = (reading(actions.Page, actions.turn_page), reading(actions.Post, actions.post))
