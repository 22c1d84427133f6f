import pytest

from cubilete_rules import ScriptedDie, damage, dsharp, fights, notation, sombra
from cubilete_rules.notation import NotationError
from cubilete_rules.notation.bounds import bounds
from cubilete_rules.notation.tree import total_of
from tests.support.cases import cases


@pytest.mark.parametrize("case", cases("fights", "sombra"), ids=lambda case: str(case["faces"]))
def test_sombra_attacks(case):
    attack = sombra.Roll(case["reference"], 0, tuple(case["faces"]))
    defence = sombra.Roll(case["dodge"], 0, tuple(case["defence"])) if "dodge" in case else None
    assert fights.sombra_hits(attack, defence) == ("dealt" in case)
    if "dealt" in case:
        parsed = damage.parse(case["damage"], types={"II": "d+ + d-"})
        dealt = damage.roll(parsed, attack, die=ScriptedDie()).total
        assert (fights.location(attack.shadow), dealt) == (case["location"], case["dealt"])
        assert fights.after_armour(dealt, case["armour"]) == case["taken"]
        assert parsed.lethal == case.get("lethal", True)


@pytest.mark.parametrize("case", cases("fights", "dsharp"), ids=lambda case: str(case["faces"]))
def test_dsharp_attacks(case):
    against = case.get("difficulty") or dsharp.Roll(9, tuple(case["defence"]))
    assert (
        fights.dsharp_hits(dsharp.Roll(case["value"], tuple(case["faces"])), against)
        == case["hits"]
    )


@pytest.mark.parametrize("case", cases("fights", "later_actions"), ids=str)
def test_later_bullets_and_actions(case):
    for nth, penalty in enumerate(case["penalties"]):
        assert fights.later_action_penalty(nth, case["coordination"]) == penalty


@pytest.mark.parametrize("case", cases("fights", "bullets"), ids=str)
def test_bullets_go_round_the_targets(case):
    assert fights.bullets(case["burst"], case.get("left"), case["targets"]) == case["order"]


@pytest.mark.parametrize("case", cases("fights", "armour"), ids=str)
def test_armour(case):
    assert fights.armour_on(case["pieces"], case.get("place")) == case["stops"]


@pytest.mark.parametrize("case", cases("fights", "healing"), ids=str)
def test_healing(case):
    assert fights.healed(case["rolled"]) == case["heals"]


@pytest.mark.parametrize("case", cases("fights", "reach"), ids=str)
def test_which_weapons_shoot(case):
    assert damage.shoots(case["damage"], case.get("ammunition", False)) == case["ranged"]


@pytest.mark.parametrize("case", cases("fights", "bounds"), ids=lambda case: case["dice"])
def test_bounds(case):
    total = total_of(notation.parse(case["dice"]))
    if "totals" in case:
        assert list(bounds(total, {})) == case["totals"]
    else:
        with pytest.raises(NotationError):
            bounds(total, {})


def test_every_face_of_the_shadow_die_has_a_location():
    assert (
        " ".join(map(fights.location, range(1, 11)))
        == "chest chest chest arm arm abdomen abdomen leg leg head"
    )


def test_health():
    assert [fights.health(taken, 12) for taken in (0, 5, 6, 11, 12)] == [
        "unhurt",
        "hurt",
        "badly_hurt",
        "badly_hurt",
        "down",
    ]
    assert fights.health(999, None) == "hurt"


def test_the_maximum_has_every_die_on_its_highest_face():
    throw = sombra.Roll(9, 0, (2, 2, 2))
    assert damage.roll(damage.parse("I + 1d4"), throw, die=ScriptedDie([1])).maximum == 14
    assert damage.roll(damage.parse("1d4!"), die=ScriptedDie([1])).maximum is None


@pytest.mark.parametrize("text", ["d+2", "d-1", "d+ 2", "d+d-", "2+d+(1)"])
def test_a_die_that_runs_into_a_number_could_mean_two_things(text):
    with pytest.raises(damage.AmbiguousDieError):
        damage.parse(text)


@pytest.mark.parametrize("text", ["1d6 fuego", "2#1d6", "1d6>=3", "d#", "IX", "2d+", ""])
def test_a_damage_is_one_plain_total(text):
    with pytest.raises(NotationError):
        damage.parse(text)


def test_a_type_that_the_sources_lack_is_never_guessed():
    with pytest.raises(damage.MissingTypeError, match="VIII"):
        damage.parse("viii+1", types={"II": "d+"})
