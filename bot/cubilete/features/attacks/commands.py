"""The feature's commands, and what its buttons do."""

from dataclasses import replace

from cubilete.features.attacks import (
    corrections,
    declaration,
    defence,
    gaps,
    hit_buttons,
    resumption,
    routes,
    targets,
    turn_message,
)
from cubilete.features.turns.public import Aim, Next
from cubilete.framework.context import writes
from cubilete.framework.options import Option, flag
from cubilete.framework.wiring import command, reading, writing
from cubilete.model import limits
from cubilete.play.completion import Values
from cubilete.play.options import CHARACTER, SIDE_MOD, SYSTEM

COMMANDS = (
    command(
        "attack",
        writes(declaration.attack),
        Option("target", complete=targets.complete).required,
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
        flag("burst"),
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
    writing(routes.Equipped, resumption.equipped),
    reading(routes.AskWeapon, gaps.new_weapon_form),
    writing(routes.WeaponGiven, resumption.weapon_given),
    reading(routes.AskType, gaps.type_form),
    writing(routes.TypeChosen, resumption.type_chosen),
    writing(routes.TypeGiven, resumption.type_given),
    writing(routes.Resume, resumption.resume),
    writing(routes.Allow, resumption.allow),
    writing(routes.Apply, hit_buttons.apply),
    writing(routes.Undo, hit_buttons.undo_),
    reading(routes.Correct, corrections.form),
    writing(routes.Corrected, corrections.damage_given),
    writing(routes.Regraded, corrections.regraded),
    writing(routes.Maximise, hit_buttons.maximise),
    reading(routes.See, hit_buttons.see),
)
