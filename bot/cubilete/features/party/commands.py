"""The feature's commands, and what its buttons do."""

from cubilete.features.party import actions
from cubilete.play.options import Option
from cubilete.play.wiring import command, reading

COMMANDS = (
    command(
        "party",
        actions.party,
        Option("show", about="party_show", complete=actions.complete),
    ),
)
HANDLERS = (reading(actions.Page, actions.turn_page),)
