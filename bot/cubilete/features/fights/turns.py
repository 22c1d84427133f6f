"""`/turns`: the order of a scene."""

import re
from dataclasses import replace
from itertools import count

from cubilete.features.fights import board as cards
from cubilete.features.fights import routes
from cubilete.language.markup import Markup, join
from cubilete.language.text import fold
from cubilete.model import limits
from cubilete.model.errors import UnknownTraitError, UserError
from cubilete.model.reply import Choice, Reply
from cubilete.model.tables import ANYONE
from cubilete.model.turns import Turn, TurnOrder
from cubilete.play import calls, characters
from cubilete.play.attempts import roll_notation
from cubilete.play.completion import Others, plainly
from cubilete.play.context import Context
from cubilete.sheet_data.names import Names, checked_name
from cubilete.sheet_data.sheet import Sheet
from cubilete.sheet_data.values import read_dice, read_value
from cubilete.store import tables, turns

_HAS_DICE = re.compile(r"(?<![^\W\d])d(?:[0-9%#]|f\b)", re.IGNORECASE)


def start(ctx: Context, by: str, tie: str = "", npcs: str = "") -> Reply:
    ctx.require_director()
    if turns.get(ctx.db, ctx.channel):
        raise UserError("turns.already_running")
    order = TurnOrder(channel_id=ctx.channel, by=by, tie=tie, turns=(), step=_new_step(ctx))
    left_out: list[tuple[str, UserError]] = []
    for player in characters.players(ctx):
        try:
            turn = _turn(ctx, order, player.name, characters.active(ctx, player.id), "")
        except UnknownTraitError as error:
            left_out.append((player.name, error))
        else:
            order = _with(order, replace(turn, user_id=player.id))
    for name in filter(None, map(str.strip, npcs.split(","))):
        sheet = characters.controlled(ctx, characters.find(ctx, name))
        order = _with(order, _turn(ctx, order, sheet.name, sheet, ""))
    if left_out and not order.turns:
        raise left_out[0][1]
    if order.turns and all(turn.tie is None for turn in order.turns) and tie:
        raise UserError("turns.unknown_tie", name=tie)
    order = replace(order, current=0)
    names = [name for name, _ in left_out]
    notes = [ctx.words.say("turns.left_out", names=names, count=len(names))] if names else []
    return _publish(ctx, order, *notes, ping=True)


def add(ctx: Context, name: str, value: str = "") -> Reply:
    order, cast = _running(ctx), characters.Cast(ctx)
    # With a value it may be an extra whose name merely starts like a character's.
    named = cast.names.exact(name) if value else cast.names.matching(name)
    sheet = characters.controlled(ctx, cast.named(name)) if named else None
    if sheet is None:
        ctx.require_director()
    if sheet and not sheet.npc and any(turn.sheet_id == sheet.id for turn in order.turns):
        raise UserError("turns.already_in", name=sheet.name)
    try:
        turn = _turn(ctx, order, sheet.name if sheet else checked_name(name), sheet, value)
    except UnknownTraitError:
        if value:
            raise
        raise UserError("turns.needs_value", name=name, by=order.by) from None
    if sheet is None and ctx.is_gm:
        turn = replace(turn, secret=True)
    grown = _with(order, turn)
    if (order.round, order.current) == (1, 0):  # nobody has acted, so the highest still goes first
        grown = replace(grown, current=0)
    passed = not order.turns or grown.turns[grown.current] != order.turns[order.current]
    if passed:
        grown = replace(grown, step=_new_step(ctx))
    return _publish(ctx, grown, ping=passed)


def _turn(ctx: Context, order: TurnOrder, name: str, sheet: Sheet | None, value: str) -> Turn:
    number, secret = _initiative(ctx, value or order.by, sheet)
    try:
        tie, secret_tie = _initiative(ctx, order.tie, sheet) if order.tie else (0, False)
    except UnknownTraitError:
        tie, secret_tie = None, False
    secret = secret or secret_tie or bool(sheet and sheet.npc)
    sheet_id, user_id = (sheet.id, sheet.owner_id) if sheet else (None, None)
    return Turn(name, number, tie if order.tie else None, sheet_id, user_id, secret)


def _initiative(ctx: Context, text: str, sheet: Sheet | None) -> tuple[int, bool]:
    """The number, and whether it comes from an NPC."""
    scope = characters.scope(ctx, sheet)
    if not _HAS_DICE.search(text):
        amount = read_value(text, scope)
        return amount.number, amount.secret
    expression, values, shown = read_dice(text, scope)
    if expression.comment or expression.repeats > 1:
        raise UserError("turns.one_roll")
    [result] = roll_notation(ctx, expression, values, text)
    special = cards.PLACE_OF.get(result.outcome) if result.outcome else None
    return special or result.total or 0, shown.secret


def _with(order: TurnOrder, turn: Turn) -> TurnOrder:
    """The order with one more, after their equals. A second `Matón` is `Matón 2`."""
    if len(order.turns) >= limits.TURN_ENTRIES:
        raise UserError("turns.too_many", limit=limits.TURN_ENTRIES)
    taken = {fold(other.name) for other in order.turns}
    names = (turn.name if n == 1 else f"{turn.name} {n}" for n in count(1))
    turn = replace(turn, name=next(name for name in names if fold(name) not in taken))
    entries = sorted([*order.turns, turn], key=lambda t: (-t.value, t.tie is None, -(t.tie or 0)))
    current = entries.index(order.turns[order.current]) if order.turns else 0
    return replace(order, turns=tuple(entries), current=current)


def remove(ctx: Context, name: str) -> Reply:
    order = _running(ctx)
    turn = Names((turn.name, turn) for turn in order.turns).one(name, "turns.unknown")
    if turn.user_id != ctx.me.id:
        ctx.require_director()
    passed, order = turn is order.turns[order.current], order.without(lambda other: other is turn)
    return _publish(ctx, replace(order, step=_new_step(ctx)) if passed else order, ping=passed)


def next_(ctx: Context) -> Reply:
    order = _running(ctx)
    if not order.turns:
        raise UserError("turns.nobody")
    if order.turns[order.current].user_id != ctx.me.id and not ctx.directs:
        raise UserError("turns.not_your_turn")
    rounds, current = divmod(order.current + 1, len(order.turns))
    order = replace(order, current=current, round=order.round + rounds, step=_new_step(ctx))
    turns.save(ctx.db, order)
    return cards.order(ctx.words, order, ANYONE, ping=True)


def press_next(ctx: Context, to: routes.Next) -> Reply:
    order = _running(ctx)
    if order.step != to.step:
        raise UserError("turns.moved_on")
    following = next_(ctx)
    words, name = ctx.words, order.turns[order.current].name
    over = join([words.say("turns.whose", name=name), words.say("turns.round", round=order.round)])
    return Reply(over, replaces=True).followed_by(following)


def show(ctx: Context) -> Reply:
    return replace(cards.order(ctx.words, _running(ctx), ctx.viewer, ping=False), private=True)


def end(ctx: Context) -> Reply:
    ctx.require_director()
    order = _running(ctx)
    turns.remove(ctx.db, ctx.channel)
    return Reply(ctx.words.say("turns.ended", count=order.round))


def _running(ctx: Context) -> TurnOrder:
    order = turns.get(ctx.db, ctx.channel)
    if order is None:
        raise UserError("turns.none")
    return order


def _new_step(ctx: Context) -> int:
    return tables.take_numbers(ctx.db, ctx.place, "turn")


def _publish(ctx: Context, order: TurnOrder, *notes: Markup, ping: bool) -> Reply:
    turns.save(ctx.db, order)
    card = cards.order(ctx.words, order, ANYONE, *notes, ping=ping)
    return calls.discreetly(ctx, card, secret=ctx.is_gm and any(t.secret for t in order.turns))


def complete(ctx: Context, typed: str, _: Others) -> list[Choice]:
    order = turns.get(ctx.db, ctx.channel)
    return plainly([turn.name for turn in order.turns] if order else [], typed)
