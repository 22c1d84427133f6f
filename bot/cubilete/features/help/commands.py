"""The feature's commands, and what its buttons do."""

from cubilete.features.help import actions, routes
from cubilete.framework.context import reads
from cubilete.framework.options import choice
from cubilete.framework.wiring import command, reading

COMMANDS = (command("help", reads(actions.help_), choice("topic", *actions.TOPICS)),)
HANDLERS = (reading(routes.Topic, actions.pick),)
