"""Exact odds, found by replaying the real rules over every throw.

Each function returns a read-only mapping of fractions that sum to 1.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from functools import cache, lru_cache, partial
from itertools import product
from types import MappingProxyType
from typing import TypeVar

from cubilete_rules import dsharp, quick, sombra
from cubilete_rules.results import Outcome, Verdict, Winner

__all__ = [
    "dsharp_combat",
    "dsharp_opposed",
    "dsharp_roll",
    "quick_roll",
    "sombra_opposed",
    "sombra_roll",
    "success",
]

_Key = TypeVar("_Key", bound=Hashable)
_Faces = TypeVar("_Faces")
_Roll = TypeVar("_Roll")
_remembered = lru_cache(maxsize=1024)


def success(grades: Mapping[Outcome, Fraction]) -> Fraction:
    """The chance of any of the successful grades."""
    return sum((chance for grade, chance in grades.items() if grade.succeeded), Fraction())


@_remembered
def quick_roll(value: int) -> Mapping[Outcome, Fraction]:
    results = ((quick.Roll(value, face).outcome, 1) for face in range(1, 21))
    return _shares([Outcome.SUCCESS, Outcome.FAILURE], results)


@_remembered
def dsharp_roll(value: int, difficulty: int) -> Mapping[Outcome, Fraction]:
    grades = [Outcome.CRITICAL, Outcome.SUCCESS, Outcome.FAILURE, Outcome.FUMBLE]
    return _shares(grades, ((roll.against(difficulty), n) for roll, n in _dsharp_rolls(value)))


@_remembered
def sombra_roll(reference: int, modifier: int = 0) -> Mapping[Outcome, Fraction]:
    return _shares(Outcome, ((roll.outcome, n) for roll, n in _sombra_rolls(reference, modifier)))


@_remembered
def dsharp_opposed(first: int, second: int) -> Mapping[Winner, Fraction]:
    return _contest(dsharp.oppose, _dsharp_rolls(first), _dsharp_rolls(second))


@_remembered
def dsharp_combat(attacker: int, defender: int) -> Mapping[Winner, Fraction]:
    return _contest(dsharp.combat, _dsharp_rolls(attacker), _dsharp_rolls(defender))


@_remembered
def sombra_opposed(
    first: int,
    second: int,
    *,
    first_modifier: int = 0,
    second_modifier: int = 0,
    tiebreak: sombra.Tiebreak = sombra.Tiebreak.CLOSEST,
) -> Mapping[Winner, Fraction]:
    return _contest(
        partial(sombra.oppose, tiebreak=tiebreak),
        _sombra_rolls(first, first_modifier),
        _sombra_rolls(second, second_modifier),
    )


def _contest(
    rule: Callable[[_Roll, _Roll], Verdict],
    firsts: list[tuple[_Roll, int]],
    seconds: list[tuple[_Roll, int]],
) -> Mapping[Winner, Fraction]:
    results = ((rule(a, b).winner, m * n) for (a, m), (b, n) in product(firsts, seconds))
    return _shares([Winner.FIRST, Winner.TIE, Winner.SECOND], results)


def _shares(keys: Iterable[_Key], weighted: Iterable[tuple[_Key, int]]) -> Mapping[_Key, Fraction]:
    ways: Counter[_Key] = Counter()
    for key, weight in weighted:
        ways[key] += weight
    return MappingProxyType({key: Fraction(ways[key], ways.total()) for key in keys})


def _dsharp_rolls(value: int) -> list[tuple[dsharp.Roll, int]]:
    return [(dsharp.Roll(value, faces), ways) for faces, ways in _dsharp_throws()]


def _sombra_rolls(reference: int, modifier: int) -> list[tuple[sombra.Roll, int]]:
    return [(sombra.Roll(reference, modifier, faces), ways) for faces, ways in _sombra_throws()]


@cache
def _dsharp_throws() -> list[tuple[tuple[int, ...], int]]:
    # The second face is ignored unless the first is a 20, so all 400 pairs are equally likely.
    rolls = (dsharp.Roll(0, faces) for faces in product(range(1, 21), repeat=2))
    return _merge_alike((roll.faces, (roll.total, roll.special)) for roll in rolls)


@cache
def _sombra_throws() -> list[tuple[tuple[int, int, int], int]]:
    d10 = range(1, 11)
    rolls = (sombra.Roll(0, 0, faces) for faces in product(d10, d10, d10))
    return _merge_alike((roll.faces, (roll.total, roll.outcome)) for roll in rolls)


def _merge_alike(throws: Iterable[tuple[_Faces, Hashable]]) -> list[tuple[_Faces, int]]:
    """One throw and a count for each group that the rules cannot tell apart.

    This takes a Sombra contest from a million pairs to under three thousand.
    """
    groups: dict[Hashable, list[_Faces]] = {}
    for faces, likeness in throws:
        groups.setdefault(likeness, []).append(faces)
    return [(group[0], len(group)) for group in groups.values()]
