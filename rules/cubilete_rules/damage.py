"""Damage: dice notation that in Sombra may start with a type, and use the attack's own dice."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from types import MappingProxyType

from cubilete_rules import notation, sombra
from cubilete_rules.dice import Die, system_die
from cubilete_rules.notation import NotationError, Problem
from cubilete_rules.notation.bounds import bounds
from cubilete_rules.notation.parser import NameReader
from cubilete_rules.notation.tree import total_of

__all__ = [
    "HOUSE_TYPES",
    "AmbiguousDieError",
    "Damage",
    "Dealt",
    "MissingTypeError",
    "parse",
    "roll",
    "shoots",
    "type_of",
]

HOUSE_TYPES = ("II", "III", "IV", "V", "VI", "VII", "VIII")
"""The types that the sources name without giving their damage."""
_SOURCED_TYPES = {"0": "d-", "I": "d+"}
_NUMERALS = ("0", "I", *HOUSE_TYPES)
_TYPE = re.compile(
    r"\s*(?:(?:tipo|type)\s*([0-8])|(?:(?:tipo|type)\s*)?(0|VI{0,3}|IV|I{1,3}))\s*(?=$|[-+−–*×·/])",
    re.IGNORECASE,
)
_THROW_DIE = re.compile(r"d(?:[-+]|s\b)", re.IGNORECASE)
_OPERAND = re.compile(r"\s*[\w(]")
_HIGH, _LOW, _SHADOW = "d+", "d−", "dS"
_EMPTY: Mapping[str, int] = MappingProxyType({})
_NO_TYPES: Mapping[str, str] = MappingProxyType({})


class MissingTypeError(LookupError):
    """The damage starts with a type for which the table has no formula."""

    def __init__(self, kind: str) -> None:
        super().__init__(kind)
        self.kind = kind


class AmbiguousDieError(NotationError):
    """`d+2` could be the higher die plus 2, or a slip for `d2`."""


@dataclass(frozen=True, slots=True)
class Damage:
    expression: notation.Expression
    """With any type replaced by its formula."""
    kind: str | None = None
    uses_throw: bool = False
    """It needs the dice of a Sombra throw."""

    @property
    def lethal(self) -> bool:
        return self.kind != "0"


@dataclass(frozen=True, slots=True)
class Dealt:
    total: int
    """Never below 0."""
    faces: tuple[int, ...]
    working: str
    maximum: int | None
    """The highest total possible, if there is one."""


def type_of(text: str) -> str | None:
    """The type that a damage starts with, as `0` or a Roman numeral."""
    if found := _TYPE.match(text):
        return _NUMERALS[int(found[1])] if found[1] else found[2].upper()
    return None


def shoots(text: str, has_ammunition: bool = False) -> bool:
    """Whether a weapon with this damage is ranged, where nobody has said."""
    return has_ammunition or type_of(text) in HOUSE_TYPES


def parse(
    text: str, *, types: Mapping[str, str] = _NO_TYPES, names: NameReader | None = None
) -> Damage:
    """`types` holds the table's own formulas. Raises `NotationError` or `MissingTypeError`."""
    kind, throw_dice = type_of(text), []
    if kind:
        formula = {**types, **_SOURCED_TYPES}.get(kind)
        if formula is None:
            raise MissingTypeError(kind)
        rest = _TYPE.sub("", text, count=1)
        text = f"{formula} {rest}" if rest[:1] in "+-−–" else f"({formula}) {rest}"

    def read_name(source: str, start: int) -> tuple[str | notation.Expression, int] | None:
        found = _THROW_DIE.match(source, start)
        if found is None:
            return names(source, start) if names else None
        if found[0][1] in "+-" and _OPERAND.match(source, found.end()):
            raise AmbiguousDieError(Problem.UNEXPECTED, start)
        throw_dice.append({"+": _HIGH, "-": _LOW}.get(found[0][1], _SHADOW))
        return throw_dice[-1], found.end()

    expression = notation.parse(text, names=read_name)
    if expression.comment or expression.repeats > 1 or re.search("[=#]", str(expression)):
        raise NotationError(Problem.UNEXPECTED)  # none of these gives one plain total
    return Damage(expression, kind, bool(throw_dice))


def roll(
    damage: Damage,
    throw: sombra.Roll | None = None,
    *,
    die: Die = system_die,
    values: Mapping[str, int] = _EMPTY,
) -> Dealt:
    """`throw` is the attack's own, and `values` holds the number for each name's label."""
    dice = (
        {_HIGH: throw.high_damage, _LOW: throw.low_damage, _SHADOW: throw.shadow} if throw else {}
    )
    [result] = notation.roll(damage.expression, die=die, values={**values, **dice})
    return Dealt(max(result.total or 0, 0), result.faces, result.working, _maximum(damage, values))


def _maximum(damage: Damage, values: Mapping[str, int]) -> int | None:
    extremes = [
        (high, low, shadow) for high, low in ((10, 10), (10, 1), (1, 1)) for shadow in (1, 10)
    ]
    throws = [dict(zip((_HIGH, _LOW, _SHADOW), faces, strict=True)) for faces in extremes]
    total, highest = total_of(damage.expression), []
    for throw in throws if damage.uses_throw else throws[:1]:
        with suppress(NotationError):  # dice that explode have none
            highest += [bounds(total, {**values, **throw})[1]] if total else []
    return max(highest, default=None)
