"""The feature's commands, and what its buttons do."""

from cubilete.features.privacy import actions, routes
from cubilete.framework.context import writes
from cubilete.framework.wiring import command, in_steps

COMMANDS = (
    command("privacy export", actions.export),
    command("privacy forget", writes(actions.forget)),
)
HANDLERS = (in_steps(routes.Forget, actions.confirm_forget),)
