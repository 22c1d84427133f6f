"""A turn's message: the board, an attack's record, or both.

A press may rewrite its own message and nothing else. So the board becomes the record of its turn,
and a record takes on the next board when nobody needs a ping: about one message a turn.
"""

from dataclasses import replace

from cubilete.features.attacks import cards
from cubilete.features.contests.lifecycle import rolls_for
from cubilete.features.turns import board
from cubilete.features.turns import cards as board_card
from cubilete.features.turns.actions import pass_turn
from cubilete.features.turns.routes import Aim, Next
from cubilete.framework.context import Context
from cubilete.model import views
from cubilete.model.calls import Contest
from cubilete.model.reply import Reply
from cubilete.model.tables import ANYONE, Viewer
from cubilete.model.turns import TurnOrder
from cubilete.model.views import ContestView, RollView
from cubilete.play import calls, characters, parts
from cubilete.play.standing import standing_of
from cubilete.sheet_data.sheet import Sheet
from cubilete.store import rolls


def record(ctx: Context, number: int, step: int = 0, viewer: Viewer = ANYONE) -> Reply:
    """An attack as it now stands, with the controls of turn `step` while that lasts."""
    roll = next(iter(rolls.get(ctx.db, ctx.channel, viewer, [number])), None)
    if roll is None or roll.attack is None:  # its player has asked to be forgotten
        order = board.live(ctx, step)
        return board.board(ctx, order, viewer) if order else Reply(ctx.words.say("attack.gone"))
    contest, defence = None, None
    if roll.attack.contest:
        whole = calls.load(ctx, Contest, roll.attack.contest)
        contest, defence = views.of_contest(whole, viewer), rolls_for(ctx, whole, viewer)[1]
    target = characters.still_there(ctx, roll.attack.target.sheet_id)
    return drawn(ctx, roll, contest, defence, target, board.live(ctx, step), viewer)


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
    stress = None if roll.attack.waiting else Next if own_turn else Aim
    reply = replace(
        reply,
        buttons=board_card.buttons(ctx.words, step, roll.number, stress=stress) + reply.buttons,
    )
    if own_turn:
        return reply
    now = board.board(ctx, order, viewer)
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


def press_next(ctx: Context, to: Next) -> Reply:
    """A new message is posted only when someone needs telling that it is their turn."""
    before = board.current(ctx, to.step)
    order = pass_turn(ctx, before)
    if ctx.directs and not order.now.user_id and not ctx.caller.on_private_card:
        return replace(
            record(ctx, to.roll, order.step) if to.roll else board.board(ctx, order, ANYONE),
            replaces=True,
        )
    return after(ctx, before, to.roll, board.board(ctx, order, ANYONE, ping=True))
