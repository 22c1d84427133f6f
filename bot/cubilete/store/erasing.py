"""Finding and deleting everything of one person, or of one table."""

from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Text, delete, exists, or_, select, type_coerce, update

from cubilete.language.text import signed
from cubilete.model.calls import Contest, Request, Side, State
from cubilete.model.rolls import Amount, Attempt
from cubilete.model.tables import Place
from cubilete.store import calls, turns
from cubilete.store.rolls import change
from cubilete.store.schema import (
    channels,
    contests,
    drafts,
    gms,
    requests,
    rolls,
    sheets,
    turn_orders,
)
from cubilete.store.tables import at_table


def places_of(db: Connection, user_id: int) -> list[Place]:
    """Where this person has rolled."""
    theirs = select(rolls.c.channel_id).where(rolls.c.user_id == user_id).distinct()
    query = select(channels.c.id, channels.c.parent_id, channels.c.guild_id)
    rows = db.execute(query.where(channels.c.id.in_(theirs)).order_by(channels.c.id))
    return [Place(*row) for row in rows]


def tables_run_by(db: Connection, user_id: int) -> list[int]:
    return list(db.scalars(select(gms.c.table_id).where(gms.c.user_id == user_id)))


def reset_table(db: Connection, table_id: int) -> None:
    """The channels' counters stay, so that an old button never points at a new roll."""
    for table in (rolls, contests, requests, turn_orders, drafts):
        db.execute(delete(table).where(at_table(table.c.channel_id, table_id)))
    db.execute(delete(sheets).where(sheets.c.table_id == table_id))


def forget(db: Connection, user_id: int) -> None:
    _forget_rolls(db, user_id)
    _forget_in_contests(db, user_id)
    _forget_in_requests(db, user_id)
    db.execute(delete(sheets).where(sheets.c.owner_id == user_id))
    _forget_in_turns(db, user_id)
    for table in (gms, drafts):
        db.execute(delete(table).where(table.c.user_id == user_id))


def _mentions(column: Any, user_id: int) -> Any:
    """A rough filter on JSON text; the records themselves are checked afterwards."""
    return type_coerce(column, Text).contains(f'_id":{user_id},')


def _forget_rolls(db: Connection, user_id: int) -> None:
    in_contest = or_(
        *(
            exists().where(contests.c.channel_id == rolls.c.channel_id, side == rolls.c.number)
            for side in (contests.c.first_roll, contests.c.second_roll)
        )
    )
    db.execute(delete(rolls).where(rolls.c.user_id == user_id, ~in_contest))
    key = rolls.c.channel_id, rolls.c.number
    for row in db.execute(select(*key, rolls.c.attempt).where(rolls.c.user_id == user_id)).all():
        change(
            db,
            row.channel_id,
            [row.number],
            user_id=None,
            player_id=None,
            user_name="",
            character=None,
            reason="",
            recipe=None,
            attempt=_bare(row.attempt),
            adjustments=(),
        )
    db.execute(update(rolls).where(rolls.c.rival_id == user_id).values(rival_id=None))
    adjusted = select(*key, rolls.c.adjustments).where(_mentions(rolls.c.adjustments, user_id))
    for row in db.execute(adjusted).all():
        adjustments = tuple(
            replace(made, by_id=None, by_name="") if made.by_id == user_id else made
            for made in row.adjustments
        )
        change(db, row.channel_id, [row.number], adjustments=adjustments)


def _bare(attempt: Attempt) -> Attempt:
    """The numbers that a contest needs, without the names of anything on a sheet."""

    def bare(amount: Amount) -> Amount:
        return Amount(amount.total, signed(amount.number), secret=amount.secret)

    return Attempt(
        attempt.system,
        bare(attempt.value),
        attempt.difficulty and bare(attempt.difficulty),
        attempt.modifier and bare(attempt.modifier),
    )


def _forget_in_contests(db: Connection, user_id: int) -> None:
    theirs = or_(contests.c.opener_id == user_id, _mentions(contests.c.sides, user_id))
    for contest in calls.where(db, Contest, theirs):
        first, second = (Side(None, "") if s.user_id == user_id else s for s in contest.sides)
        changed = replace(contest, sides=(first, second))
        if contest.state is State.OPEN and changed != contest:
            changed = replace(changed, state=State.CANCELLED)
        if contest.opener_id == user_id:
            changed = replace(changed, opener_id=None, reason="")
            if contest.reason:  # their words, copied onto the rival's roll
                change(db, contest.channel_id, contest.roll_numbers, reason="")
        calls.save(db, changed)


def _forget_in_requests(db: Connection, user_id: int) -> None:
    theirs = or_(requests.c.opener_id == user_id, _mentions(requests.c.seats, user_id))
    for request in calls.where(db, Request, theirs):
        changed = replace(request, seats=tuple(s for s in request.seats if s.user_id != user_id))
        if request.state is State.OPEN and request.missing and not changed.missing:
            changed = replace(changed, state=State.DONE)
        if request.opener_id == user_id:
            changed = replace(changed, opener_id=None, reason="")
            change(db, request.channel_id, [s.roll for s in request.seats if s.roll], reason="")
        calls.save(db, changed)


def _forget_in_turns(db: Connection, user_id: int) -> None:
    """Once their sheets are gone. Saving an order again drops those, and the names with them."""
    for channel_id in db.scalars(select(turn_orders.c.channel_id)).all():
        if order := turns.get(db, channel_id):
            turns.save(db, order.without(lambda turn: turn.user_id == user_id))
