import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cubilete_rules import ScriptedDie
from cubilete_rules.notation import NotationError, Problem, parse, roll
from tests.support.cases import cases
from tests.support.second_opinion import d20

PIECES = [
    *"0123456789d#%F+-*/×x[]()<>=! \tñ²٣İ",
    "kh",
    "kl",
    "dl",
    "ro",
    "r",
    "t",
    "d6",
    "2d10",
    "<=",
]


def seeded_die(seed):
    generator = random.Random(seed)
    return lambda sides: generator.randrange(sides) + 1


@pytest.mark.parametrize("case", cases("notation", "rolls"), ids=lambda case: case["text"])
def test_rolls(case):
    die, expression = ScriptedDie(case["faces"]), parse(case["text"])
    [result] = roll(expression, die=die)
    assert (result.total, result.outcome) == (case.get("total"), case.get("outcome"))
    assert list(result.faces) == case["faces"]
    assert expression.comment == case.get("comment", "")
    found = {"as": str(expression), "working": result.working}
    assert all(found[key] == case[key] for key in found.keys() & case.keys()), found


@pytest.mark.parametrize("case", cases("notation", "errors"), ids=lambda case: case["text"])
def test_errors_name_the_cause_and_the_place(case):
    with pytest.raises(NotationError) as caught:
        roll(parse(case["text"]), die=ScriptedDie())
    assert (caught.value.problem, caught.value.position) == (case["problem"], case.get("position"))


def test_repeats_roll_independently():
    results = roll(parse("3#2d6kh1"), die=ScriptedDie([1, 2, 6, 3, 4, 4]))
    assert [result.total for result in results] == [2, 6, 4]


def test_rerolls_count_towards_the_limit_across_repeats():
    die = ScriptedDie(([1] * 59 + [2]) * 20)
    with pytest.raises(NotationError) as caught:
        roll(parse("20#d2r1"), die=die)
    assert caught.value.problem is Problem.DICE_COUNT
    assert len(die.remaining) == 200


@settings(max_examples=max(2000, settings().max_examples))
@given(st.text(max_size=210) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_our_error_or_a_result_that_reads_back(text):
    try:
        expression = parse(text)
        results = roll(expression, die=seeded_die(1))
    except NotationError as error:
        position = error.position
    else:
        position = None
        assert parse(str(expression)) == replace(expression, comment="")
        assert len(results) == expression.repeats
    assert position is None or 0 <= position <= len(text)


# Each is (our spelling, the d20 package's).
MODIFIERS = [
    ("", ""), ("kh2", "kh2"), ("kl1", "kl1"), ("dh1", "ph1"), ("dl2", "pl2"), ("!", "e{sides}"),
    ("r1", "rr1"), ("ro<=2", "ro<3"), ("r>=4", "rr>3"), ("ro1kh2", "ro1kh2"),
]  # fmt: skip
terms = st.builds(
    lambda count, sides, spellings: [f"{count}d{sides}{s.format(sides=sides)}" for s in spellings],
    st.integers(1, 6),
    st.sampled_from([4, 6, 10, 20]),
    st.sampled_from(MODIFIERS),
) | st.integers(0, 20).map(lambda number: [str(number)] * 2)
sums = st.recursive(
    terms,
    lambda inner: st.builds(
        lambda left, sign, right, shape: [
            shape.format(a, sign, b) for a, b in zip(left, right, strict=True)
        ],
        inner,
        st.sampled_from("+-*"),
        inner,
        st.sampled_from(["{}{}{}", "({} {} {})"]),
    ),
    max_leaves=4,
)


@settings(max_examples=500)
@given(sums, st.integers(0, 10**6))
def test_totals_agree_with_the_d20_package_on_the_same_faces(spellings, seed):
    ours, theirs = spellings
    random.seed(seed)  # d20 draws from the global generator, in the same way as seeded_die
    assert roll(parse(ours), die=seeded_die(seed))[0].total == d20.roll(theirs).total
