"""An attack in a few words, for its own card, the history and the journal."""

from cubilete.language.i18n import Words
from cubilete.language.markup import Markup, join
from cubilete.model.attacks import Hit, Landing
from cubilete.model.views import RollView
from cubilete.play import parts


def target_of(words: Words, roll: RollView) -> str:
    return (roll.attack and roll.attack.target.name) or words.plain("who.someone")


def symbol(roll: RollView) -> str:
    hit = roll.attack.hit if roll.attack else None
    return "🛡️" if hit is None else "🩸" if hit.landing is Landing.LANDED else "⚔️"


def headline(words: Words, roll: RollView) -> Markup:
    hit = roll.attack.hit if roll.attack else None
    key = "contest.combat_won" if hit else "contest.combat_lost"
    if hit and hit.landing in (Landing.UNDONE, Landing.LOST):
        key = "contest.attacks"
    return words.say(key, a=parts.name_of(words, roll), b=target_of(words, roll))


def wound(words: Words, hit: Hit, *, place: bool = True) -> Markup:
    """Where and how much, as briefly as it can be said."""
    where = words.say(f"location.{hit.location}") if hit.location and place else None
    amount = hit.damage if hit.amount is None else hit.amount
    damage = words.say("hit.damage" if amount else "hit.no_damage", amount=amount)
    return join(
        [where, damage, None if hit.landing is Landing.LANDED else words.say(f"hit.{hit.landing}")]
    )


def brief(words: Words, roll: RollView) -> Markup:
    hit = roll.attack.hit if roll.attack else None
    result = wound(words, hit, place=False) if hit else words.say("hit.miss")
    return words.say(
        "hit.brief", a=parts.name_of(words, roll), b=target_of(words, roll), result=result
    )
