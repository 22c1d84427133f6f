"""The feature's commands, and what its buttons do."""

from cubilete.features.rolls import actions, routes
from cubilete.framework.context import writes
from cubilete.framework.options import Kind, Option
from cubilete.framework.wiring import command, reading, writing
from cubilete.model import limits
from cubilete.play.options import CHARACTER, DC, MOD, REASON, REF, SKILL, VISIBILITY

_ROLLING = (REASON, Option("times", Kind.INTEGER, maximum=limits.TIMES), CHARACTER, VISIBILITY)

COMMANDS = (
    command("check", writes(actions.check), SKILL, DC, *_ROLLING),
    command("sombra", writes(actions.sombra), REF, MOD, *_ROLLING),
    command("roll", writes(actions.roll), Option("dice").required, REASON, VISIBILITY, CHARACTER),
)
HANDLERS = (
    writing(routes.Again, actions.again),
    reading(routes.See, actions.see),
    writing(routes.Reveal, actions.reveal),
)
