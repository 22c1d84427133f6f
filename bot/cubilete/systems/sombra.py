"""Sistema Sombra: `/sombra`, and its contests."""

import re
from collections.abc import Mapping
from fractions import Fraction

from cubilete.language.i18n import Words
from cubilete.language.markup import Markup
from cubilete.model.rolls import Roll, Stakes
from cubilete.systems.system import Contests, Faces, System, Terms, Throw
from cubilete_rules import Die, Verdict, Winner, odds, sombra

_GRADES = re.compile(r"(?<![\w.])([0-9]{0,6})\s*GD\b", re.IGNORECASE)


def _expand_grades(text: str) -> str:
    """`+2GD` is `+10`."""
    return _GRADES.sub(lambda found: str(int(found[1] or 1) * sombra.GRADE_OF_DIFFICULTY), text)


def _throw(stakes: Stakes, die: Die) -> Throw:
    roll = sombra.roll(stakes.value, stakes.modifier, die=die)
    return Throw(roll.faces, roll.total, roll.outcome)


def _replay(stakes: Stakes, faces: Faces) -> sombra.Roll:
    shadow, first, second = faces
    return sombra.Roll(stakes.value, stakes.modifier, (shadow, first, second))


def _judge(first: Stakes, ours: Faces, second: Stakes, theirs: Faces, terms: Terms) -> Verdict:
    return sombra.oppose(_replay(first, ours), _replay(second, theirs), terms.tiebreak)


def _contest_odds(first: Stakes, second: Stakes, terms: Terms) -> Mapping[Winner, Fraction]:
    return odds.sombra_opposed(
        first.value,
        second.value,
        first_modifier=first.modifier,
        second_modifier=second.modifier,
        tiebreak=terms.tiebreak,
    )


def _dice_line(words: Words, roll: Roll) -> Markup:
    dice = _replay(Stakes(0), roll.faces)
    faces = words.say("dice.sombra", shadow=dice.shadow, high=dice.high_damage, low=dice.low_damage)
    if roll.total is None:
        return faces
    if modifier := roll.total - dice.total:
        faces = Markup(f"{faces} · mod {modifier:+}".replace("-", "−"))
    return words.say("dice.total", dice=faces, total=roll.total)


SYSTEM = System(
    name="sombra",
    sides=10,
    throw=_throw,
    odds=lambda stakes: odds.sombra_roll(stakes.value, stakes.modifier),
    dice_line=_dice_line,
    margin=lambda stakes, total: stakes.value - total,
    option="mod",
    levels=sombra.MODIFIERS,
    abbreviations={"very_easy": "MF", "easy": "F", "normal": "N", "hard": "Dif", "very_hard": "MD"},
    expand=_expand_grades,
    links=True,
    contests=Contests(_throw, _judge, _contest_odds, has_tiebreak=True),
)
