"""A melee attack that waits for a player. No dice exist until they answer."""

from dataclasses import replace
from datetime import timedelta

from cubilete.features.attacks import resolution, routes
from cubilete.features.contests import lifecycle
from cubilete.features.turns import board
from cubilete.framework.context import Context
from cubilete.language.text import clean
from cubilete.model.attacks import Strike
from cubilete.model.calls import Contest, State
from cubilete.model.errors import UserError
from cubilete.model.reply import Answer, Form, Reply
from cubilete.model.rolls import Amount
from cubilete.model.tables import ANYONE
from cubilete.play import answers, calls, characters
from cubilete.play.attempts import read_own_value
from cubilete.sheet_data.sheet import Sheet
from cubilete.store import calls as stored
from cubilete.systems import SYSTEMS

_LONG_WAIT = timedelta(minutes=5)


def _load(ctx: Context, number: int) -> tuple[Contest, Strike, Sheet | None]:
    """The attack, with its target as it is now."""
    contest = lifecycle.load_open(ctx, number)
    if contest.strike is None:
        raise UserError("error.gone")
    target = characters.still_there(ctx, contest.strike.target.sheet_id)
    if target is None:
        return contest, contest.strike, None
    if not characters.controls(ctx, target):
        raise UserError("contest.not_your_side", name=target.name)
    strike = replace(contest.strike, target=replace(contest.strike.target, name=target.name))
    defender = replace(contest.sides[1], user_id=target.owner_id, user_name=target.owner_name)
    return replace(lifecycle.with_side(contest, 1, defender), strike=strike), strike, target


def defend(ctx: Context, to: routes.Defend) -> Answer:
    contest, _, target = _load(ctx, to.contest)
    asked = contest.sides[1].asked
    if target and not (asked and answers.read_asked(ctx, SYSTEMS[contest.system], asked, target)):
        return change(ctx, routes.Change(to.contest))
    return changed(ctx, routes.Changed(to.contest), asked)


def change(ctx: Context, to: routes.Change) -> Form:
    contest, _, _ = _load(ctx, to.contest)
    field = replace(answers.value_field(ctx.words, ""), value=contest.sides[1].asked)
    return answers.form(ctx.words, SYSTEMS[contest.system], routes.Changed(to.contest), field)


def changed(ctx: Context, to: routes.Changed, value: str, extra: str = "") -> Reply:
    contest, _, target = _load(ctx, to.contest)
    if target is None:
        return _cancelled(ctx, contest, "attack.target_left")
    amount = read_own_value(SYSTEMS[contest.system], clean(value), characters.scope(ctx, target))
    contest = lifecycle.answered(ctx, contest, 1, target, amount, extra)
    return _resolved(ctx, contest, resolution.opposed(ctx, contest, target, stored.save))


def yield_(ctx: Context, to: routes.Yield) -> Reply:
    """With no defence it is a plain roll, like a shot."""
    contest, strike, target = _load(ctx, to.contest)
    if target is None:
        return _cancelled(ctx, contest, "attack.target_left")
    attacker, fighting = contest.sides[0], SYSTEMS[contest.system].fighting
    if attacker.attempt and fighting and (dc := fighting.difficulty):
        attacker = replace(
            attacker, attempt=replace(attacker.attempt, difficulty=Amount(dc, str(dc)))
        )
    stored.save(ctx.db, replace(contest, state=State.DECLINED))
    return _resolved(ctx, contest, resolution.unopposed(ctx, attacker, strike, target))


def _resolved(ctx: Context, contest: Contest, struck: resolution.Struck) -> Reply:
    """An edit pings nobody, so an attacker who has waited long is told in a new message."""
    assert struck.roll.attack
    turn = board.live(ctx, struck.roll.attack.step)
    reply = replace(resolution.record(ctx, struck, turn), replaces=True)
    if ctx.now - contest.time < _LONG_WAIT or contest.opener_id in (None, ctx.me.id):
        return reply
    told = Reply(ctx.words.say("attack.answered", name=struck.roll.attack.target.name))
    return reply.followed_by(calls.pinging(ctx, told, contest.opener_id))


def cancel(ctx: Context, to: routes.Cancel) -> Reply:
    contest = lifecycle.load_to_cancel(ctx, to.contest)
    return _cancelled(ctx, contest, "attack.cancelled")


def _cancelled(ctx: Context, contest: Contest, key: str) -> Reply:
    """The card took the board's place, so it gives the board back."""
    stored.save(ctx.db, replace(contest, state=State.CANCELLED))
    note = ctx.words.say(key)
    order = board.live(ctx, contest.strike.step) if contest.strike else None
    return replace(board.board(ctx, order, ANYONE, note) if order else Reply(note), replaces=True)
