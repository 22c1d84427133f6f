"""D#: `/check` with a difficulty, and its contests."""

from collections.abc import Mapping
from fractions import Fraction

from cubilete.language.i18n import Words
from cubilete.language.markup import Markup
from cubilete.language.text import signed
from cubilete.model.rolls import Roll, Stakes
from cubilete.systems.system import Contests, Faces, System, Terms, Throw
from cubilete_rules import Die, Verdict, Winner, dsharp, odds


def _throw(stakes: Stakes, die: Die) -> Throw:
    roll = dsharp.roll(stakes.value, die=die)
    return Throw(roll.faces, roll.total, roll.against(stakes.difficulty))


def _throw_opposed(stakes: Stakes, die: Die) -> Throw:
    """With no difficulty there is no success or failure, only a critical or a fumble."""
    roll = dsharp.roll(stakes.value, die=die)
    return Throw(roll.faces, roll.total, roll.special)


def _judge(first: Stakes, ours: Faces, second: Stakes, theirs: Faces, terms: Terms) -> Verdict:
    rule = dsharp.combat if terms.combat else dsharp.oppose
    return rule(dsharp.Roll(first.value, ours), dsharp.Roll(second.value, theirs))


def _contest_odds(first: Stakes, second: Stakes, terms: Terms) -> Mapping[Winner, Fraction]:
    return (odds.dsharp_combat if terms.combat else odds.dsharp_opposed)(first.value, second.value)


def _dice_line(words: Words, roll: Roll) -> Markup:
    face, reading = roll.faces[0], dsharp.reading(roll.faces[0])
    if reading is None:
        return words.say("dice.dsharp_twenty", second=roll.faces[1])
    value, shown = roll.attempt.value.total, signed(reading, plus=True)
    if value is None or roll.total is None:
        return words.say("dice.dsharp_masked", face=face, reading=shown)
    added = f"{signed(value)} {'−' if reading < 0 else '+'} {abs(reading)}"
    return words.say("dice.dsharp", face=face, reading=shown, sum=added, total=roll.total)


SYSTEM = System(
    name="dsharp",
    sides=20,
    throw=_throw,
    odds=lambda stakes: odds.dsharp_roll(stakes.value, stakes.difficulty),
    dice_line=_dice_line,
    margin=lambda stakes, total: total - stakes.difficulty,
    option="dc",
    levels=dsharp.DIFFICULTIES,
    without_option="quick",
    usual_values=dsharp.HUMAN_RANGE,
    contests=Contests(_throw_opposed, _judge, _contest_odds, has_combat=True),
)
