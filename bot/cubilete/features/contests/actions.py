"""A contest's life: sides commit, and only then are there dice."""

from collections.abc import Sequence
from dataclasses import replace

from cubilete.features.contests import cards, routes
from cubilete.language.markup import join, mention
from cubilete.language.text import clean
from cubilete.model.calls import Contest, Side, State
from cubilete.model.errors import UserError
from cubilete.model.reply import Answer, Button, Posted, Reply, whisper
from cubilete.model.rolls import Attempt, Roll, Visibility
from cubilete.model.tables import ANYONE, Viewer
from cubilete.play import calls, characters
from cubilete.play.attempts import chosen_visibility, read_asked, read_opposed, thrown
from cubilete.play.context import Context
from cubilete.sheet_data.sheet import Sheet
from cubilete.store import calls as stored
from cubilete.store import rolls, tables
from cubilete.systems import SYSTEMS
from cubilete.systems.system import Terms


def begin(ctx: Context, contest: Contest) -> Reply:
    """Store a new contest, and resolve it at once if nobody has to tap."""
    secret = contest.hidden or any(side.secret for side in contest.sides)
    if not all(side.ready for side in contest.sides):
        calls.check_room(ctx)
        stored.add(ctx.db, contest)
        return calls.discreetly(ctx, fresh_card(ctx, contest.number), secret=secret)
    stored.add(ctx.db, contest)
    contest = _resolve(ctx, contest)
    if not secret:
        return _result(ctx, contest)
    private = _in_private(ctx, contest) or whisper(ctx.words.say("roll.blind_done"))
    return private.followed_by(None if contest.hidden and ctx.is_gm else _result(ctx, contest))


def fresh_card(ctx: Context, number: int) -> Reply:
    return replace(_waiting(ctx, _load_open(ctx, number)), posted=Posted("contest", number))


def _waiting(ctx: Context, contest: Contest) -> Reply:
    rival = contest.sides[1]
    chooser = None if rival.ready or rival.asked else characters.active(ctx, rival.user_id)
    return cards.waiting(ctx.words, contest, ANYONE, None if rival.attempt else chooser)


def tap(ctx: Context, to: routes.Tap) -> Answer:
    contest, side, sheet = _turn_of(ctx, to.number, to.side)
    system = SYSTEMS[contest.system]
    if side.attempt:
        return _commit(ctx, contest, to.side, side.attempt, side.character)
    if side.asked and (value := read_asked(ctx, system, side.asked, sheet)):
        attempt = Attempt(system.name, value, modifier=side.modifier)
        return _commit(ctx, contest, to.side, attempt, sheet.name if sheet else None)
    own_modifier = contest.challenge and system.option == "mod"
    return cards.value_form(
        ctx.words, routes.Typed(to.number, to.side), side.asked, with_modifier=own_modifier
    )


def pick(ctx: Context, to: routes.Pick, trait: str) -> Reply:
    return typed(ctx, routes.Typed(to.number, to.side), trait)


def typed(ctx: Context, to: routes.Typed, value: str, mod: str = "") -> Reply:
    contest, side, sheet = _turn_of(ctx, to.number, to.side)
    scope = characters.scope(ctx, sheet)
    attempt = read_opposed(ctx, SYSTEMS[contest.system], scope, clean(value), clean(mod))
    attempt = replace(attempt, modifier=side.modifier or attempt.modifier)
    return _commit(ctx, contest, to.side, attempt, sheet.name if sheet else None)


def _load_open(ctx: Context, number: int) -> Contest:
    contest = calls.load(ctx, Contest, number)
    if contest.state is not State.OPEN:
        see = Button(ctx.words.plain("button.see"), routes.See(number))
        raise UserError("contest.over").offering(*[see] if contest.verdict else [])
    return contest


def _turn_of(ctx: Context, number: int, at: int) -> tuple[Contest, Side, Sheet | None]:
    contest = _load_open(ctx, number)
    side = contest.sides[at]
    if side.user_id != ctx.me.id and not ctx.is_gm:
        raise UserError("contest.not_your_side", name=side.character or side.user_name)
    if side.ready:
        raise UserError("contest.already_ready")
    return contest, side, characters.active(ctx, side.user_id)


def _commit(ctx: Context, contest: Contest, at: int, attempt: Attempt, name: str | None) -> Reply:
    sides = list(contest.sides)
    by_gm = sides[at].user_id != ctx.me.id
    sides[at] = replace(sides[at], character=name, attempt=attempt, ready=True, by_gm=by_gm)
    contest = replace(contest, sides=(sides[0], sides[1]))
    if not all(side.ready for side in sides):
        stored.save(ctx.db, contest)
        return replace(_waiting(ctx, contest), replaces=True, pings=())
    contest = _resolve(ctx, contest)
    return cards.closed(ctx.words, contest).followed_by(_result(ctx, contest))


def _resolve(ctx: Context, contest: Contest) -> Contest:
    rules = SYSTEMS[contest.system].contests
    first = tables.take_numbers(ctx.db, ctx.place, "roll", 2)
    made = []
    for number, side, rival in zip(
        (first, first + 1), contest.sides, contest.sides[::-1], strict=True
    ):
        assert rules
        assert side.attempt
        throw = rules.throw(side.attempt.stakes, ctx.die)
        who = {name: getattr(side, name) for name in ("user_id", "user_name", "character", "by_gm")}
        terms = {"gm_sees": contest.gm_sees, "reason": contest.reason, "rival_id": rival.user_id}
        made.append(
            thrown(ctx, number, side.attempt, throw, None, contest.visibility, **who, **terms)
        )
    rolls.add(ctx.db, made)
    contest = judged(contest, made)
    stored.save(ctx.db, contest)
    return contest


def judged(contest: Contest, pair: Sequence[Roll]) -> Contest:
    rules, (ours, theirs) = SYSTEMS[contest.system].contests, (s.attempt for s in contest.sides)
    assert rules and ours and theirs  # noqa: PT018
    terms = Terms(contest.tiebreak, contest.combat)
    verdict = rules.judge(ours.stakes, pair[0].faces, theirs.stakes, pair[1].faces, terms)
    return replace(
        contest,
        state=State.DONE,
        verdict=verdict,
        first_roll=pair[0].number,
        second_roll=pair[1].number,
    )


def _rolls_for(ctx: Context, contest: Contest, viewer: Viewer) -> list[Roll]:
    """Both rolls in the sides' order, or none unless the viewer may see both."""
    seen = rolls.get(ctx.db, ctx.channel, viewer, contest.roll_numbers)
    return sorted(seen, key=lambda r: r.number != contest.first_roll) if len(seen) == 2 else []


def _result(ctx: Context, contest: Contest) -> Reply:
    """What the channel is told, pinging whoever was waiting."""
    pair = _rolls_for(ctx, contest, ANYONE)
    reply = (
        cards.decided(ctx.words, contest, pair) if pair else cards.hidden_notice(ctx.words, contest)
    )
    waiting = [*(side.user_id for side in contest.sides if not side.automatic), contest.opener_id]
    pings = tuple(dict.fromkeys(who for who in waiting if who and who != ctx.me.id))
    return replace(reply, text=join([reply.text, join(map(mention, pings), " ")]), pings=pings)


def _in_private(ctx: Context, contest: Contest) -> Reply | None:
    if not (pair := _rolls_for(ctx, contest, ctx.viewer)):
        return None
    reply = cards.decided(ctx.words, contest, pair)
    if not any(roll.hidden for roll in pair):
        return replace(reply, private=True, buttons=())
    buttons = reply.buttons
    if _may_reveal(ctx, contest, pair):
        buttons += (Button(ctx.words.plain("button.reveal"), routes.Reveal(contest.number)),)
    return replace(reply, private=True, buttons=buttons)


def _may_reveal(ctx: Context, contest: Contest, pair: list[Roll]) -> bool:
    """A GM may, and so may a side who chose to make it secret."""
    as_gm = ctx.is_gm and all(roll.gm_sees for roll in pair if roll.hidden)
    return as_gm or (contest.opener_id == ctx.me.id and contest.visibility is Visibility.SECRET)


def see(ctx: Context, to: routes.See) -> Reply:
    contest = calls.load(ctx, Contest, to.number)
    if contest.verdict:
        if reply := _in_private(ctx, contest):
            return reply
    elif (ctx.is_gm and contest.gm_sees) or ctx.me.id == contest.opener_id or _shares(ctx, contest):
        card = cards.waiting_card(ctx.words, contest, ctx.viewer, details=True)
        return Reply(cards.heading(ctx.words, contest), card, private=True)
    raise UserError("error.hidden")


def _shares(ctx: Context, contest: Contest) -> bool:
    mine = any(side.user_id == ctx.me.id for side in contest.sides)
    return mine and contest.visibility is not Visibility.BLIND


def reveal(ctx: Context, to: routes.Reveal) -> Reply:
    contest = calls.load(ctx, Contest, to.number)
    pair = _rolls_for(ctx, contest, ctx.viewer)
    if not pair or not _may_reveal(ctx, contest, pair):
        raise UserError("error.may_not_reveal")
    if not (hidden := [roll.number for roll in pair if roll.hidden]):
        raise UserError("error.already_revealed")
    rolls.reveal(ctx.db, ctx.channel, hidden)
    contest = replace(contest, visibility=Visibility.PUBLIC)
    stored.save(ctx.db, contest)
    return _result(ctx, contest)


def decline(ctx: Context, to: routes.Decline) -> Reply:
    contest, _, _ = _turn_of(ctx, to.number, 1)
    if not contest.challenge:
        raise UserError("error.gone")
    closed = _close(ctx, contest, State.DECLINED)
    if contest.opener_id in (None, ctx.me.id):
        return closed
    assert contest.opener_id
    rival = contest.sides[1]
    text = ctx.words.say(
        "contest.declined_by",
        who=mention(contest.opener_id),
        rival=rival.character or rival.user_name,
    )
    return closed.followed_by(Reply(text, pings=(contest.opener_id,)))


def cancel(ctx: Context, to: routes.Cancel) -> Reply:
    contest = _load_open(ctx, to.number)
    if ctx.me.id != contest.opener_id and not ctx.is_gm:
        raise UserError("contest.may_not_cancel")
    return _close(ctx, contest, State.CANCELLED)


def _close(ctx: Context, contest: Contest, state: State) -> Reply:
    contest = replace(contest, state=state)
    stored.save(ctx.db, contest)
    return cards.closed(ctx.words, contest)


def go_again(ctx: Context, to: routes.GoAgain) -> Reply:
    """After a tie: the same values, and each player taps once more."""
    old = calls.load(ctx, Contest, to.number)
    involved = ctx.me.id in (old.opener_id, *(side.user_id for side in old.sides))
    if not (involved or ctx.is_gm) or not _rolls_for(ctx, old, ctx.viewer):
        raise UserError("error.not_for_you")
    if old.result_of(0) != "tie" or not all(side.attempt for side in old.sides):
        raise UserError("error.gone")
    if old.rematch:
        raise UserError("contest.already_again", number=old.rematch)
    first, second = (
        side if side.automatic else replace(side, ready=side.user_id == ctx.me.id, by_gm=False)
        for side in old.sides
    )
    contest = Contest(
        **calls.opening(ctx, "contest", chosen_visibility(ctx, old.visibility)),
        system=old.system,
        tiebreak=old.tiebreak,
        combat=old.combat,
        reason=old.reason,
        sides=(first, second),
    )
    stored.save(ctx.db, replace(old, rematch=contest.number))
    return begin(ctx, contest)
