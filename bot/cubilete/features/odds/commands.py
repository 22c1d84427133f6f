"""The feature's commands, and what its buttons do."""

from cubilete.features.odds import actions
from cubilete.framework.context import reads
from cubilete.framework.options import flag, user
from cubilete.framework.wiring import command
from cubilete.play.options import (
    AGAINST,
    AGAINST_MOD,
    CHARACTER,
    COMBAT,
    DC,
    MOD,
    REF,
    SIDE_MOD,
    SKILL,
    SYSTEM,
    VALUE,
)

_PUBLIC = flag("public")

COMMANDS = (
    command("odds check", reads(actions.check), SKILL, DC, CHARACTER, _PUBLIC),
    command("odds sombra", reads(actions.sombra), REF, MOD, CHARACTER, _PUBLIC),
    command(
        "odds opposed",
        actions.opposed,
        *(VALUE, AGAINST.required, SIDE_MOD, AGAINST_MOD, SYSTEM, COMBAT, _PUBLIC),
    ),
    command("luck", reads(actions.luck), user("player", "lucky"), _PUBLIC),
)
HANDLERS = ()
