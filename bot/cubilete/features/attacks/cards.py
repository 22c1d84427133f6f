"""An attack's cards: waiting for the defence, and who hit whom, where and for how much."""

from collections.abc import Iterator

from cubilete.features.attacks import routes
from cubilete.features.contests import cards as contest_cards
from cubilete.language.i18n import Words
from cubilete.language.markup import Markup, bold, join
from cubilete.model.attacks import Hit, Landing
from cubilete.model.reply import Button, Card, Reply, Tone
from cubilete.model.routes import Route
from cubilete.model.views import ContestView, RollView
from cubilete.play import parts
from cubilete.play.standing import Standing
from cubilete.play.state_lines import state
from cubilete_rules import Reason
from cubilete_rules.fights import Health


def waiting(words: Words, contest: ContestView) -> Reply:
    assert contest.strike
    (attacker, defender), number = contest.sides, contest.number
    assert attacker.attempt
    heading = words.say(
        "contest.attacks", a=parts.name_of(words, attacker), b=contest.strike.target.name
    )
    body = parts.lines(
        join([contest.strike.weapon, parts.terms_of(words, attacker.attempt)]),
        words.say("attack.defends_with", value=defender.asked)
        if defender.asked
        else words.say("attack.no_dodge_yet"),
    )
    card = Card(
        join(["⚔️", heading], " "), body, words.plain("contest.number", number=number), Tone.WAITING
    )
    buttons = (
        Button(words.plain("button.defend"), routes.Defend(number), primary=True),
        Button(words.plain("button.change_defence"), routes.Change(number)),
        Button(words.plain("button.no_defence"), routes.Yield(number)),
        Button(words.plain("button.cancel"), routes.Cancel(number)),
    )
    return Reply(heading, card, buttons)


def headline(words: Words, roll: RollView) -> Markup:
    assert roll.attack
    target = roll.attack.target.name or words.plain("who.someone")
    return words.say(
        "contest.combat_won" if roll.attack.hit else "contest.combat_lost",
        a=parts.name_of(words, roll),
        b=target,
    )


def wound(words: Words, hit: Hit) -> Markup:
    """Where and how much, as briefly as it can be said."""
    where = words.say(f"location.{hit.location}") if hit.location else None
    amount = hit.damage if hit.amount is None else hit.amount
    damage = words.say("hit.damage" if amount else "hit.no_damage", amount=amount)
    return join(
        [where, damage, None if hit.landing is Landing.LANDED else words.say(f"hit.{hit.landing}")]
    )


def result(
    words: Words,
    roll: RollView,
    contest: ContestView | None,
    defence: RollView | None,
    target: Standing | None,
    step: int,
) -> Reply:
    assert roll.attack
    hit, title = roll.attack.hit, headline(words, roll)
    outcome = _effect(words, hit, target) if hit else _why_not(words, roll, contest, defence)
    weapon = roll.attack.weapon or words.plain("attack.improvised")
    body = parts.paragraphs(
        outcome,
        parts.lines(_throw(words, weapon, roll), _damage(words, hit) if hit else None),
        _throw(words, words.plain("attack.defence"), defence) if defence else None,
    )
    landed = hit is not None and hit.landing is Landing.LANDED
    symbol, tone = (
        ("🩸", Tone.SUCCESS) if landed else ("⚔️", Tone.NEUTRAL) if hit else ("🛡️", Tone.FAILURE)
    )
    card = Card(join([symbol, title], " "), body, _footer(words, roll, defence, target), tone)
    buttons = tuple(
        Button(words.plain(label), to, primary=isinstance(to, routes.Apply))
        for label, to in _buttons(roll, step)
    )
    return Reply(join([title, wound(words, hit) if hit else None]), card, buttons)


def _effect(words: Words, hit: Hit, target: Standing | None) -> Markup:
    notes = []
    if hit.corrected:
        notes.append(words.say("hit.corrected"))
    elif hit.armour:
        notes.append(words.say("hit.armour", damage=hit.damage, armour=hit.armour))
    elif hit.armour is None:
        notes.append(words.say("hit.before_armour"))
    if not hit.lethal:
        notes.append(words.say("hit.not_lethal"))
    if hit.stamina and hit.amount and hit.amount >= hit.stamina > 0:
        notes.append(words.say("hit.times_stamina", count=hit.amount // hit.stamina))
    now = state(words, target) if target else None
    return parts.lines(
        join([bold(Markup(wound(words, hit).capitalize())), *notes]),
        words.say("hit.now", name=target.name, state=now) if target and now else None,
    )


def _why_not(
    words: Words, roll: RollView, contest: ContestView | None, defence: RollView | None
) -> Markup | None:
    if not (contest and defence):
        return None
    if contest.result_of(roll.number) == "won":
        return words.say("attack.won_but_failed")
    why = contest_cards.why_it_won(words, contest, roll, defence)
    outrolled = contest.verdict and contest.verdict.reason not in (Reason.TIE, Reason.BELOW_TEN)
    return join([words.say("attack.defence_wins") if outrolled else None, why], " ")


def _throw(words: Words, label: str, roll: RollView) -> Markup:
    grade = parts.marked_grade(words, roll.attempt.system, roll.outcome) if roll.outcome else None
    by_gm = words.say("request.by_gm") if roll.by_gm else None
    head = join([join([bold(label), by_gm], " "), grade])
    return join([head, parts.working(words, roll)], "\n" if grade else " · ")


def _damage(words: Words, hit: Hit) -> Markup | None:
    if hit.maximised:
        return words.say("hit.maximised")
    if not hit.formula:
        return None
    # The notation writes only digits, signs and its own strike-through marks.
    line = words.say("hit.formula", formula=hit.formula, working=Markup(hit.working))
    return join(
        [line, words.say("hit.house_rule", type=hit.house_type) if hit.house_type else None], " "
    )


def _footer(words: Words, roll: RollView, defence: RollView | None, target: Standing | None) -> str:
    assert roll.attack
    hit, notes = roll.attack.hit, [", ".join(f"#{r.number}" for r in (roll, defence) if r)]
    if defence is None and roll.chance is not None:
        notes.append(words.plain("roll.chance", percent=words.percent(roll.chance)))
    rulings = [
        words.plain(key)
        for key, applies in (
            ("hit.ruling_armour", hit and hit.armour != 0),
            ("hit.ruling_down", target and target.health is Health.DOWN),
        )
        if applies
    ]
    return " · ".join([*notes, *([words.plain("hit.rulings", rulings=rulings)] if rulings else [])])


def _buttons(roll: RollView, step: int) -> Iterator[tuple[str, Route]]:
    assert roll.attack
    hit, number = roll.attack.hit, roll.number
    if hit and hit.landing is Landing.WAITING:
        yield "button.apply", routes.Apply(number, step)
    if hit and hit.landing in (Landing.LANDED, Landing.WAITING):
        if hit.maximum is not None:
            yield "button.maximum", routes.Maximise(number, step)
        yield "button.undo", routes.Undo(number, step)
    if hit and hit.landing is not Landing.LOST:
        yield "button.correct", routes.Correct(number, step)
    if roll.attempt.secret or roll.attack.target.npc:
        yield "button.gm_view", routes.See(number)
