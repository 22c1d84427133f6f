"""`/turns`: the order of a fight."""

from dataclasses import replace
from functools import partial

from cubilete.features.turns import board, cards, groups, rounds
from cubilete.framework.completion import Others, plainly
from cubilete.framework.context import Context
from cubilete.language.markup import Markup
from cubilete.language.text import split_list
from cubilete.model import limits
from cubilete.model.calls import Contest
from cubilete.model.errors import UnknownTraitError, UserError
from cubilete.model.reply import Choice, Reply
from cubilete.model.tables import ANYONE, Place
from cubilete.model.turns import Turn, TurnOrder
from cubilete.play import calls, characters
from cubilete.play.attempts import read_number
from cubilete.sheet_data.names import Names
from cubilete.sheet_data.sheet import Sheet
from cubilete.store import calls as stored
from cubilete.store import rolls, sheets, tables, turns
from cubilete_rules import fights

_RECENT_ROLLS = 20


def start(ctx: Context, by: str, tie: str = "", npcs: str = "") -> Reply:
    ctx.require_director()
    if turns.get(ctx.db, ctx.channel):
        raise UserError("turns.already_running")
    order = TurnOrder(channel_id=ctx.channel, by=by, tie=tie, turns=(), step=0)
    order, left_out = _with_players(ctx, order)
    order = _with_npcs(ctx, order, npcs)
    if left_out and not order.turns:
        raise left_out[0][1]
    if order.turns and all(turn.tie is None for turn in order.turns) and tie:
        raise UserError("turns.unknown_tie", name=tie)
    names = [name for name, _ in left_out]
    notes = [ctx.words.say("turns.left_out", names=names, count=len(names))] if names else []
    return _publish(ctx, rounds.begun(ctx, replace(order, current=0)), *notes, ping=True)


def _with_players(ctx: Context, order: TurnOrder) -> tuple[TurnOrder, list[tuple[str, UserError]]]:
    left_out: list[tuple[str, UserError]] = []
    for player in characters.players(ctx):
        try:
            turn = _turn(ctx, order, player.name, characters.active(ctx, player.id), "")
        except UnknownTraitError as error:
            left_out.append((player.name, error))
        else:
            order = _with(order, replace(turn, user_id=player.id))
    return order, left_out


def _with_npcs(ctx: Context, order: TurnOrder, npcs: str) -> TurnOrder:
    for entry in filter(None, split_list(npcs)):
        named = characters.Cast(ctx).names.matching(entry)
        if (
            len(named) == 1
            and named[0].owner_id
            and any(t.sheet_id == named[0].id for t in order.turns)
        ):
            continue  # a player's character, who is in already
        for sheet in groups.from_sheet(ctx, order, entry) or [characters.find(ctx, entry)]:
            order = _with(order, _turn(ctx, order, sheet.name, sheet, ""))
    return order


def add(ctx: Context, name: str, value: str = "") -> Reply:
    grown = order = rounds.running(ctx)
    # With a value it may be an extra whose name merely starts like a character's.
    joining = groups.from_sheet(ctx, order, name, whole=bool(value))
    if joining is None:
        ctx.require_director()
    for sheet in joining or groups.extras(ctx, order, name):
        try:
            grown = _with(grown, _turn(ctx, order, sheet.name, sheet, value))
        except UnknownTraitError:
            if value:
                raise
            raise UserError("turns.needs_value", name=name, by=order.by) from None
    if (order.round, order.current) == (1, 0) and not _has_attacked(ctx, order):
        # Nobody has acted, so the highest still goes first.
        grown = replace(grown, current=0)
    passed = not order.turns or grown.now != order.now
    reply = _publish(ctx, rounds.begun(ctx, grown) if passed else grown, ping=passed)
    return calls.discreetly(
        ctx,
        reply,
        secret=bool(value) and any(t.secret for t in grown.turns if t not in order.turns),
    )


def _has_attacked(ctx: Context, order: TurnOrder) -> bool:
    made = (roll.attack for roll in rolls.page(ctx.db, ctx.channel, ANYONE, _RECENT_ROLLS))
    waiting = (contest.strike for contest in stored.still_open(ctx.db, Contest, ctx.channel))
    return any(attack and attack.step == order.step for attack in (*made, *waiting))


def _turn(ctx: Context, order: TurnOrder, name: str, sheet: Sheet | None, value: str) -> Turn:
    hidden = bool(sheet and sheet.npc and ctx.is_gm)  # with no GM, an extra is nobody's secret
    own = sheet if sheet and (hidden or not sheet.npc) else None
    number, secret = _initiative(ctx, value or order.by, own)
    try:
        tie, secret_tie = _initiative(ctx, order.tie, own) if order.tie else (None, False)
    except UnknownTraitError:
        tie, secret_tie = None, False
    sheet_id, user_id = (sheet.id, sheet.owner_id) if sheet else (None, None)
    return Turn(name, number, tie, sheet_id, user_id, hidden or secret or secret_tie)


def _initiative(ctx: Context, text: str, sheet: Sheet | None) -> tuple[int, bool]:
    """The number, and whether it comes from an NPC."""
    amount, throw = read_number(ctx, text, characters.scope(ctx, sheet))
    special = cards.PLACE_OF.get(throw.outcome) if throw and throw.outcome else None
    return special or amount.total or 0, amount.secret


def _rank(turn: Turn) -> tuple[int, bool, int]:
    return -turn.value, turn.tie is None, -(turn.tie or 0)


def _with(order: TurnOrder, turn: Turn, *, earliest: int = 0) -> TurnOrder:
    """The order with one more, after their equals."""
    if len(order.this_round) >= limits.TURN_ENTRIES:
        raise UserError("turns.too_many", limit=limits.TURN_ENTRIES)
    used = [*(other.id for other in order.turns), *(left.turn_id for left in order.trail)]
    turn = replace(turn, id=max(used, default=0) + 1)
    later = (
        at for at, other in enumerate(order.turns) if at >= earliest and _rank(other) > _rank(turn)
    )
    at = next(later, len(order.turns))
    current = order.current + (at <= order.current and bool(order.turns))
    return replace(order, turns=(*order.turns[:at], turn, *order.turns[at:]), current=current)


def _named(ctx: Context, order: TurnOrder, name: str) -> Turn:
    turn = Names((t.name, t) for t in order.turns if t.only_round is None).one(
        name, "turns.unknown"
    )
    if turn.user_id != ctx.me.id:
        ctx.require_director()
    return turn


def _same_holder(turn: Turn, other: Turn) -> bool:
    return (turn.sheet_id, turn.user_id) == (other.sheet_id, other.user_id)


def remove(ctx: Context, name: str) -> Reply:
    order = rounds.running(ctx)
    leaver = _named(ctx, order, name)
    passed, order = _same_holder(leaver, order.now), order.without(partial(_same_holder, leaver))
    if (sheet := characters.still_there(ctx, leaver.sheet_id)) and sheet.fight:
        sheets.remove(ctx.db, sheet.id)
    return _publish(ctx, rounds.begun(ctx, order) if passed else order, ping=passed)


def extra(ctx: Context, name: str) -> Reply:
    """If that moment of the round has gone by, it comes next."""
    order = rounds.occupied(ctx)
    turn = _named(ctx, order, name)
    last = min(other.value for other in order.this_round if _same_holder(turn, other))
    action = replace(turn, value=last - fights.EXTRA_ACTION_DELAY, only_round=order.round)
    return _publish(ctx, _with(order, action, earliest=order.current + 1), ping=False)


def pass_turn(ctx: Context, order: TurnOrder) -> TurnOrder:
    if order.now.user_id != ctx.me.id and not ctx.directs:
        raise UserError("turns.not_your_turn")
    order = rounds.passed(ctx, order)
    turns.save(ctx.db, order)
    return order


def next_(ctx: Context) -> Reply:
    return board.board(ctx, pass_turn(ctx, rounds.occupied(ctx)), ANYONE, ping=True)


def back(ctx: Context) -> Reply:
    """Also for the player who has just passed the turn too soon."""
    order = rounds.gone_back(ctx, rounds.occupied(ctx))
    if order.now.user_id != ctx.me.id:
        ctx.require_director()
    return _publish(ctx, order, ping=True)


def show(ctx: Context) -> Reply:
    return replace(board.board(ctx, rounds.running(ctx), ctx.viewer), private=True)


def end(ctx: Context) -> Reply:
    ctx.require_director()
    order = rounds.running(ctx)
    if order.turns and (sheet := characters.still_there(ctx, order.now.sheet_id)):
        sheets.set_conditions(ctx.db, sheet.id, (replace(c, fresh=False) for c in sheet.conditions))
    turns.remove(ctx.db, ctx.channel)
    # A thread may have been made a table of its own since its fight began.
    former = tables.find(ctx.db, Place(ctx.place.root_id))
    sheets.remove_combatants(ctx.db, {ctx.table.id, ctx.channel, former.id}, ctx.channel)
    return Reply(ctx.words.say("turns.ended", count=order.round))


def _publish(ctx: Context, order: TurnOrder, *notes: Markup, ping: bool) -> Reply:
    turns.save(ctx.db, order)
    return board.board(ctx, order, ANYONE, *notes, ping=ping)


def complete(ctx: Context, typed: str, _: Others) -> list[Choice]:
    order = turns.get(ctx.db, ctx.channel)
    return plainly([t.name for t in order.turns if t.only_round is None] if order else [], typed)
