"""The feature's commands, and what its buttons do."""

from dataclasses import replace

from cubilete.features.counters import actions, lookup, routes, taps
from cubilete.framework.context import reads, writes
from cubilete.framework.options import Option, flag
from cubilete.framework.wiring import command, reading, writing
from cubilete.play import effects
from cubilete.play.options import ANY_CHARACTER, CHARACTERS, NAME

_COUNTER = replace(NAME, about="counter", complete=lookup.complete).required
_WHICH = flag("hidden", "which_counter")

COMMANDS = (
    command(
        "track set",
        writes(actions.set_),
        *(
            _COUNTER,
            Option("value", about="counter_value"),
            Option("max"),
            CHARACTERS,
            flag("hidden"),
        ),
    ),
    command(
        "track change",
        writes(actions.change),
        _COUNTER,
        Option("amount").required,
        CHARACTERS,
        _WHICH,
    ),
    command("track show", reads(actions.show), ANY_CHARACTER),
    command("track remove", writes(actions.remove), _COUNTER, CHARACTERS, _WHICH),
)

HANDLERS = (
    writing(routes.AlsoBlows, actions.also_blows),
    reading(routes.Open, taps.open_),
    writing(routes.Nudge, taps.nudge),
    reading(routes.AskAmount, taps.ask),
    writing(routes.AmountGiven, taps.given),
    writing(routes.Reload, taps.reload),
    writing(effects.Accept, effects.accept),
    writing(effects.Decline, effects.decline),
)
