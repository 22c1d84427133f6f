"""The options that several features share."""

from dataclasses import replace

from cubilete.framework.options import Option, choice, flag
from cubilete.model import limits
from cubilete.model.rolls import Visibility
from cubilete.play import completion
from cubilete.play.completion import Values
from cubilete.systems import TABLE_SYSTEMS

# A name may carry "(NPC)" or a number after it, and the action checks the name's own limit.
NAME_ROOM = limits.NAME_LENGTH + 10

SKILL = Option("skill", complete=Values("value", "dsharp")).required
DC = Option("dc", complete=Values("dc", "dsharp"))
REF = Option("ref", complete=Values("value", "sombra")).required
MOD = Option("mod", complete=Values("mod", "sombra"))
VALUE = Option("value", complete=Values()).required
AGAINST = Option("against", complete=Values())
SIDE_MOD = Option("mod", about="side_mod", complete=Values("mod"))
AGAINST_MOD = Option("against_mod", complete=Values("mod"))
REASON = Option("reason", maximum=limits.REASON_LENGTH)
CHARACTER = Option("character", maximum=NAME_ROOM, complete=completion.own_character)
ANY_CHARACTER = replace(CHARACTER, complete=completion.any_character)
CHARACTERS = Option("character", about="whose", complete=completion.some_characters)
NAME = Option("name", maximum=limits.NAME_LENGTH)
VISIBILITY = choice("visibility", *Visibility)
SYSTEM = choice("system", *TABLE_SYSTEMS)
COMBAT = flag("combat")
