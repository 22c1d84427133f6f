"""The feature's commands, and what its buttons do."""

from cubilete.features.party import actions
from cubilete.framework.options import Option
from cubilete.framework.wiring import command, reading

COMMANDS = (
    command(
        "party",
        actions.party,
        Option("show", about="party_show", complete=actions.complete),
    ),
)
HANDLERS = (reading(actions.Page, actions.turn_page),)
