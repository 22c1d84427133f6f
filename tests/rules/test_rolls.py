from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cubilete_rules import (
    Outcome,
    Reason,
    ScriptedDie,
    ScriptError,
    Verdict,
    Winner,
    dsharp,
    quick,
    sombra,
    system_die,
)
from tests.support.cases import cases

CRITICAL, FUMBLE = (20, 11), (20, 10)
values = st.integers(-40, 40)
d10, d20 = st.integers(1, 10), st.integers(1, 20)
sombra_rolls = st.builds(sombra.Roll, values, values, st.tuples(d10, d10, d10))
dsharp_rolls = st.builds(
    lambda value, faces: dsharp.roll(value, die=ScriptedDie(faces)), values, st.tuples(d20, d20)
)
OPPOSITE = {Winner.FIRST: Winner.SECOND, Winner.SECOND: Winner.FIRST, Winner.TIE: Winner.TIE}


@pytest.mark.parametrize("case", cases("rolls", "quick"), ids=str)
def test_quick_roll(case):
    die = ScriptedDie(case["faces"])
    assert quick.roll(case["value"], die=die).outcome == case["outcome"]
    assert not die.remaining


@pytest.mark.parametrize("case", cases("rolls", "dsharp"), ids=str)
def test_dsharp_roll(case):
    die = ScriptedDie(case["faces"])
    roll = dsharp.roll(case["value"], die=die)
    assert (roll.total, roll.against(case["difficulty"])) == (case.get("total"), case["outcome"])
    assert not die.remaining


@pytest.mark.parametrize("case", cases("rolls", "sombra"), ids=str)
def test_sombra_roll(case):
    die = ScriptedDie(case["faces"])
    roll = sombra.roll(case["reference"], case["modifier"], die=die)
    assert (roll.total, roll.outcome) == (case["total"], case["outcome"])
    assert not die.remaining


def test_every_dsharp_reading():
    expected = [-1, -2, -3, -4, -5, -6, -7, -8, -9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, None]
    assert [dsharp.reading(face) for face in range(1, 21)] == expected


def test_named_difficulties_and_modifiers():
    assert list(dsharp.DIFFICULTIES.values()) == [4, 7, 10, 13, 16, 19]
    assert list(sombra.MODIFIERS.values()) == [-10, -5, 0, 5, 10]


def test_the_shadow_die_is_drawn_first_and_kept_apart():
    roll = sombra.roll(15, die=ScriptedDie([4, 3, 8]))
    assert (roll.shadow, roll.high_damage, roll.low_damage) == (4, 8, 3)


@pytest.mark.parametrize(
    ("rule", "first", "second", "winner", "reason"),
    [
        (dsharp.oppose, (12, (11,)), (9, (13,)), "first", "higher_total"),
        (dsharp.oppose, (12, (10,)), (9, (13,)), "tie", "tie"),
        (dsharp.oppose, (1, CRITICAL), (99, (19,)), "first", "better_grade"),
        (dsharp.oppose, (99, FUMBLE), (1, (9,)), "second", "better_grade"),
        (dsharp.oppose, (1, CRITICAL), (9, CRITICAL), "tie", "tie"),
        (dsharp.oppose, (1, FUMBLE), (9, FUMBLE), "tie", "tie"),
        (dsharp.combat, (10, (10,)), (9, (10,)), "first", "higher_total"),
        (dsharp.combat, (9, (10,)), (5, (10,)), "second", "below_ten"),
        (dsharp.combat, (9, (10,)), (5, FUMBLE), "second", "below_ten"),
        (dsharp.combat, (12, (10,)), (12, (10,)), "tie", "tie"),
        (dsharp.combat, (1, CRITICAL), (19, (19,)), "first", "better_grade"),
    ],
)
def test_dsharp_contests(rule, first, second, winner, reason):
    assert rule(dsharp.Roll(*first), dsharp.Roll(*second)) == Verdict(winner, reason)


@pytest.mark.parametrize(
    ("first", "second", "tiebreak", "winner", "reason"),
    [
        ((12, 0, (9, 2, 2)), (15, 0, (4, 8, 3)), "closest", "second", "better_grade"),
        ((12, 0, (9, 2, 2)), (15, 0, (9, 8, 3)), "closest", "first", "both_failed"),
        ((30, 0, (4, 8, 3)), (20, 0, (4, 8, 3)), "closest", "second", "closer"),
        ((30, 0, (4, 8, 3)), (20, 0, (4, 8, 3)), "margin", "first", "larger_margin"),
        ((20, 4, (4, 8, 3)), (17, 0, (4, 8, 3)), "closest", "first", "closer"),
        ((16, 0, (4, 8, 3)), (17, 0, (5, 8, 3)), "closest", "tie", "tie"),
    ],
)
def test_sombra_contests(first, second, tiebreak, winner, reason):
    verdict = sombra.oppose(sombra.Roll(*first), sombra.Roll(*second), tiebreak)
    assert verdict == Verdict(winner, reason)


@given(sombra_rolls, sombra_rolls, st.sampled_from(sombra.Tiebreak))
def test_sombra_contests_favour_neither_side(first, second, tiebreak):
    forward, back = sombra.oppose(first, second, tiebreak), sombra.oppose(second, first, tiebreak)
    assert (OPPOSITE[forward.winner], forward.reason) == (back.winner, back.reason)


@given(dsharp_rolls, dsharp_rolls)
def test_a_hit_is_always_a_won_contest(attacker, defender):
    opposed, fought = dsharp.oppose(attacker, defender), dsharp.combat(attacker, defender)
    assert OPPOSITE[opposed.winner] == dsharp.oppose(defender, attacker).winner
    assert fought == opposed or fought.reason is Reason.BELOW_TEN


@given(sombra_rolls, st.integers(1, 20))
def test_a_higher_modifier_never_helps(roll, more):
    harder = sombra.Roll(roll.reference, roll.modifier + more, roll.faces)
    assert harder.outcome.rank <= roll.outcome.rank


def test_three_grades_succeed():
    assert [grade.succeeded for grade in Outcome] == [True] * 3 + [False] * 3


@pytest.mark.parametrize("faces", [[], [11], [0]])
def test_a_scripted_die_refuses_to_guess(faces):
    with pytest.raises(ScriptError):
        ScriptedDie(faces)(10)


def test_the_system_die_is_flat():
    counts = Counter(system_die(20) for _ in range(40_000))
    assert set(counts) == set(range(1, 21))
    # With 19 degrees of freedom, a fair die passes 90 less than once in ten billion runs.
    assert sum((count - 2000) ** 2 / 2000 for count in counts.values()) < 90
