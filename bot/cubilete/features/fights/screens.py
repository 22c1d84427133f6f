"""A turn's message: the board, an attack's record, or both.

A press may rewrite its own message and nothing else. So the board becomes the record of its turn,
and a record takes on the next board when nobody needs a ping: about one message a turn.
"""

from dataclasses import replace

from cubilete.features.contests.settling import rolls_for
from cubilete.features.fights import board as board_card
from cubilete.features.fights import cards, rounds, routes
from cubilete.language.markup import Markup, join, mention
from cubilete.model import views
from cubilete.model.calls import Contest
from cubilete.model.errors import UserError
from cubilete.model.reply import Reply
from cubilete.model.tables import ANYONE, Viewer
from cubilete.model.turns import TurnOrder
from cubilete.model.views import ContestView, RollView
from cubilete.play import calls, characters, parts
from cubilete.play.context import Context
from cubilete.play.standing import standing_of, standings
from cubilete.sheet_data.sheet import Sheet
from cubilete.store import rolls, turns


def current(ctx: Context, step: int) -> TurnOrder:
    order = rounds.occupied(ctx)
    if order.step != step:
        raise UserError("turns.moved_on")
    return order


def live(ctx: Context, step: int) -> TurnOrder | None:
    """The order, while that turn is still being played."""
    order = turns.get(ctx.db, ctx.channel) if step else None
    return order if order and order.turns and order.step == step else None


def board(
    ctx: Context, order: TurnOrder, viewer: Viewer, *notes: Markup, ping: bool = False
) -> Reply:
    words = ctx.words
    if not order.turns:
        return Reply(parts.lines(words.say("turns.nobody"), *notes))
    view = views.of_order(order, viewer)
    seen = standings(ctx, rounds.combatants(ctx, order).values(), viewer)
    ended = (
        words.say("condition.ended", name=seen[tick.sheet_id].name, condition=tick.before.name)
        for left in order.trail[-1:]
        for tick in left.ticks
        if tick.after is None and tick.sheet_id in seen
    )
    pings = (view.now.user_id,) if ping and view.now.user_id else ()
    text = join([*map(mention, pings), board_card.headline(words, view)], " ")
    card = board_card.card(words, view, seen, *ended, *notes)
    return Reply(text, card, board_card.buttons(words, order.step), pings=pings)


def record(ctx: Context, number: int, step: int = 0, viewer: Viewer = ANYONE) -> Reply:
    """An attack as it now stands, with the controls of turn `step` while that lasts."""
    roll = next(iter(rolls.get(ctx.db, ctx.channel, viewer, [number])), None)
    if roll is None or roll.attack is None:  # its player has asked to be forgotten
        order = live(ctx, step)
        return board(ctx, order, viewer) if order else Reply(ctx.words.say("attack.gone"))
    contest, defence = None, None
    if roll.attack.contest:
        whole = calls.load(ctx, Contest, roll.attack.contest)
        contest, defence = views.of_contest(whole, viewer), rolls_for(ctx, whole, viewer)[1]
    target = characters.still_there(ctx, roll.attack.target.sheet_id)
    return drawn(ctx, roll, contest, defence, target, live(ctx, step), viewer)


def drawn(
    ctx: Context,
    roll: RollView,
    contest: ContestView | None,
    defence: RollView | None,
    target: Sheet | None,
    order: TurnOrder | None,
    viewer: Viewer,
) -> Reply:
    """`record`, for a caller that already has the attack in hand."""
    assert roll.attack
    seen = standing_of(ctx, target, viewer) if target and roll.attack.hit else None
    step = order.step if order else 0
    reply = cards.result(ctx.words, roll, contest, defence, seen, step)
    if order is None:
        return reply
    own_turn = roll.attack.step == step
    stress = None if roll.attack.waiting else routes.Next if own_turn else routes.Aim
    reply = replace(
        reply,
        buttons=board_card.buttons(ctx.words, step, roll.number, stress=stress) + reply.buttons,
    )
    if own_turn:
        return reply
    now = board(ctx, order, viewer)
    return replace(reply, text=parts.lines(reply.text, now.text), board=now.card)


def after(ctx: Context, order: TurnOrder, roll: int, following: Reply) -> Reply:
    """Posts `following`, and leaves the pressed message as only the record of its turn."""
    if ctx.caller.on_private_card:
        return following
    left = (
        record(ctx, roll)
        if roll
        else Reply(board_card.headline(ctx.words, views.of_order(order, ANYONE)))
    )
    return replace(left, replaces=True).followed_by(following)
