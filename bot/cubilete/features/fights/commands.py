"""The feature's commands, and what its buttons do."""

from dataclasses import replace

from cubilete.features.fights import (
    aiming,
    amending,
    asking,
    conditions,
    defending,
    roster,
    routes,
    turns,
)
from cubilete.model import limits
from cubilete.play.completion import Values
from cubilete.play.context import reads, writes
from cubilete.play.options import (
    CHARACTER,
    NAME,
    NAME_ROOM,
    SIDE_MOD,
    SYSTEM,
    Kind,
    Option,
    choice,
    flag,
)
from cubilete.play.wiring import command, reading, writing
from cubilete_rules.damage import HOUSE_TYPES

_IN_ORDER = Option("name", about="leaver", maximum=NAME_ROOM, complete=turns.complete).required
_CONDITION = replace(NAME, about="condition", complete=conditions.complete).required

COMMANDS = (
    command(
        "turns start",
        writes(turns.start),
        Option("by", complete=Values(whose="*", links=False)).required,
        Option("tie", complete=Values(whose="*", links=False)),
        Option("npcs", complete=roster.complete),
    ),
    command(
        "turns add",
        writes(turns.add),
        replace(CHARACTER, name="name", about="joiner").required,
        Option("value", about="initiative"),
    ),
    command("turns remove", writes(turns.remove), _IN_ORDER),
    command("turns next", writes(turns.next_)),
    command("turns back", writes(turns.back)),
    command("turns extra", writes(turns.extra), replace(_IN_ORDER, about="extra_action")),
    command("turns show", reads(turns.show)),
    command("turns end", writes(turns.end)),
    command(
        "attack",
        writes(aiming.attack),
        Option("target", maximum=NAME_ROOM, complete=aiming.complete_target).required,
        Option(
            "weapon",
            about="attack_weapon",
            maximum=limits.NAME_LENGTH,
            complete=aiming.complete_weapon,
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
    command(
        "condition add",
        writes(conditions.add),
        _CONDITION,
        Option("penalty"),
        Option("rounds", Kind.INTEGER, maximum=limits.NUMBER),
        Option("only"),
        CHARACTER,
    ),
    command("condition remove", writes(conditions.remove), _CONDITION, CHARACTER),
    command(
        "table damage",
        writes(asking.set_type),
        choice("type", *HOUSE_TYPES).required,
        Option("formula").required,
    ),
)
HANDLERS = (
    writing(routes.Next, turns.press_next),
    reading(routes.Aim, aiming.aim),
    writing(routes.Aimed, aiming.aimed),
    writing(routes.Defend, defending.defend),
    reading(routes.Change, defending.change),
    writing(routes.Changed, defending.changed),
    writing(routes.Yield, defending.yield_),
    writing(routes.Cancel, defending.cancel),
    reading(routes.Equip, asking.weapon_form),
    writing(routes.Equipped, aiming.equipped),
    reading(routes.AskType, asking.type_form),
    writing(routes.TypeGiven, aiming.type_given),
    writing(routes.Resume, aiming.resume),
    writing(routes.Apply, amending.apply),
    writing(routes.Undo, amending.undo),
    reading(routes.Correct, amending.correct),
    writing(routes.Corrected, amending.corrected),
    writing(routes.Maximise, amending.maximise),
    reading(routes.See, amending.see),
)
