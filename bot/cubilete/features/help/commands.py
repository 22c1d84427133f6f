"""The feature's commands, and what its buttons do."""

from cubilete.features.help import actions, routes
from cubilete.play.context import reads
from cubilete.play.options import choice
from cubilete.play.wiring import command, reading

COMMANDS = (command("help", reads(actions.help_), choice("topic", *actions.TOPICS)),)
HANDLERS = (reading(routes.Topic, actions.pick),)
