from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cubilete_rules import ScriptedDie, Winner, dsharp, odds, sombra

THREE_D10 = list(product(range(1, 11), repeat=3))
TWO_D20 = list(product(range(1, 21), repeat=2))


def counts(chances, out_of):
    return [chance * out_of for chance in chances.values()]


def nonzero(chances, out_of):
    return {key: chance * out_of for key, chance in chances.items() if chance}


@pytest.mark.parametrize(("value", "difficulty", "in_40"), [(7, 13, 9), (7, 10, 15), (1, 19, 1)])
def test_dsharp_success(value, difficulty, in_40):
    assert odds.success(odds.dsharp_roll(value, difficulty)) == Fraction(in_40, 40)


@pytest.mark.parametrize("value", range(1, 20))
def test_difficulty_ten_is_the_quick_roll_plus_the_critical(value):
    quick = odds.success(odds.quick_roll(value))
    assert quick == Fraction(value, 20)
    assert odds.success(odds.dsharp_roll(value, 10)) == quick + Fraction(1, 40)


def test_dsharp_contests():
    assert counts(odds.dsharp_opposed(12, 9), 1600) == [977, 66, 557]
    assert odds.dsharp_combat(12, 9)[Winner.FIRST] == Fraction(795, 1600)


@pytest.mark.parametrize(
    ("reference", "modifier", "expected"),
    [
        (12, 0, [4, 166, 50, 8, 766, 6]),
        (12, 2, [3, 79, 38, 20, 853, 7]),
        (15, 0, [5, 362, 58, 0, 570, 5]),
        (20, 0, [6, 716, 58, 0, 216, 4]),
    ],
)
def test_sombra_grades(reference, modifier, expected):
    assert counts(odds.sombra_roll(reference, modifier), 1000) == expected


@pytest.mark.parametrize(
    ("first", "second", "tiebreak", "expected"),
    [
        (12, 15, "closest", [328_870, 46_968, 624_162]),
        (12, 15, "margin", [314_289, 46_968, 638_743]),
        (30, 20, "closest", [329_949, 17_490, 652_561]),
        (30, 20, "margin", [886_889, 17_490, 95_621]),
    ],
)
def test_sombra_contests(first, second, tiebreak, expected):
    assert counts(odds.sombra_opposed(first, second, tiebreak=tiebreak), 10**6) == expected


@settings(max_examples=30)
@given(st.integers(-5, 40), st.integers(-15, 25))
def test_single_rolls_match_brute_force(value, other):
    grades = Counter(sombra.roll(value, other, die=ScriptedDie(f)).outcome for f in THREE_D10)
    assert nonzero(odds.sombra_roll(value, other), 1000) == grades
    grades = Counter(dsharp.roll(value, die=ScriptedDie(f)).against(other) for f in TWO_D20)
    assert nonzero(odds.dsharp_roll(value, other), 400) == grades


@pytest.mark.parametrize(
    ("rule", "exact"), [(dsharp.oppose, odds.dsharp_opposed), (dsharp.combat, odds.dsharp_combat)]
)
def test_dsharp_contests_match_brute_force(rule, exact):
    sides = [[dsharp.roll(value, die=ScriptedDie(f)) for f in TWO_D20] for value in (6, 11)]
    winners = Counter(rule(*pair).winner for pair in product(*sides))
    assert nonzero(exact(6, 11), 400**2) == winners


def test_a_modified_sombra_contest_matches_brute_force():
    firsts = [sombra.Roll(17, 3, faces) for faces in THREE_D10]
    seconds = [sombra.Roll(11, -5, faces) for faces in THREE_D10]
    winners = Counter(sombra.oppose(*pair).winner for pair in product(firsts, seconds))
    exact = odds.sombra_opposed(17, 11, first_modifier=3, second_modifier=-5)
    assert nonzero(exact, 10**6) == winners
