"""The feature's commands, and what its buttons do."""

from dataclasses import replace

from cubilete.features.attacks import corrections, declaration, defence, gaps, routes, turn_message
from cubilete.features.turns.routes import Aim, Next
from cubilete.framework.context import writes
from cubilete.framework.options import Option, flag
from cubilete.framework.wiring import command, reading, writing
from cubilete.model import limits
from cubilete.play.completion import Values
from cubilete.play.options import CHARACTER, NAME_ROOM, SIDE_MOD, SYSTEM

COMMANDS = (
    command(
        "attack",
        writes(declaration.attack),
        Option("target", maximum=NAME_ROOM, complete=declaration.complete_target).required,
        Option(
            "weapon",
            about="attack_weapon",
            maximum=limits.NAME_LENGTH,
            complete=declaration.complete_weapon,
        ),
        replace(SIDE_MOD, about="mod"),
        Option("dc", about="attack_dc", complete=Values("dc")),
        Option("against", about="defence"),
        replace(CHARACTER, about="attacker"),
        Option("value", about="improvised_value", complete=Values()),
        Option("damage", about="improvised_damage"),
        flag("ranged", "improvised_ranged"),
        SYSTEM,
    ),
)
HANDLERS = (
    writing(Next, turn_message.press_next),
    reading(Aim, declaration.aim),
    writing(routes.Aimed, declaration.aimed),
    writing(routes.Defend, defence.defend),
    reading(routes.Change, defence.change),
    writing(routes.Changed, defence.changed),
    writing(routes.Yield, defence.yield_),
    writing(routes.Cancel, defence.cancel),
    reading(routes.Equip, gaps.weapon_form),
    writing(routes.Equipped, declaration.equipped),
    reading(routes.AskType, gaps.type_form),
    writing(routes.TypeGiven, declaration.type_given),
    writing(routes.Resume, declaration.resume),
    writing(routes.Apply, corrections.apply),
    writing(routes.Undo, corrections.undo),
    reading(routes.Correct, corrections.correct),
    writing(routes.Corrected, corrections.corrected),
    writing(routes.Maximise, corrections.maximise),
    reading(routes.See, corrections.see),
)
