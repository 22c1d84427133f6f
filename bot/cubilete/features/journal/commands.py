"""The feature's commands, and what its buttons do."""

from cubilete.features.journal import actions, routes
from cubilete.framework.context import reads
from cubilete.framework.wiring import command, writing
from cubilete.play.journal.entries import Undo

COMMANDS = (command("undo", reads(actions.offer)),)

HANDLERS = (
    writing(Undo, actions.from_card),
    writing(routes.UndoListed, actions.from_list),
    writing(routes.Redo, actions.redo),
)
