"""Finding everything of one person, and forgetting it.

The searching is done in reads, which hold nobody up. Each write then takes a few of the rows that
were found, and reads them afresh. Stopped anywhere, it leaves sound data and can be run again.
"""

from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Text,
    and_,
    delete,
    exists,
    false,
    func,
    or_,
    select,
    type_coerce,
)

from cubilete.model.calls import Contest, Request
from cubilete.model.tables import Place
from cubilete.store import Store, anonymous, calls, turns
from cubilete.store import rolls as history
from cubilete.store.anonymous import Forgotten
from cubilete.store.columns import row_of
from cubilete.store.erasure import LARGE_ROWS_A_STEP, ROWS_A_STEP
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

_REWRITES_A_STEP = 20
_Change = Callable[[Connection, int, Sequence[int]], None]
"""Is given a channel, and the keys of some rows in it."""


class Step(NamedTuple):
    work: Callable[[Connection], object]
    within: int | None


def tables_run_by(db: Connection, user_id: int) -> list[int]:
    return list(db.scalars(select(gms.c.table_id).where(gms.c.user_id == user_id)))


def sheets_of(db: Connection, user_id: int) -> list[tuple[int, int]]:
    """The id of each one's table, and its own."""
    query = select(sheets.c.table_id, sheets.c.id).where(sheets.c.owner_id == user_id)
    return [(table_id, id_) for table_id, id_ in db.execute(query.order_by(sheets.c.id))]


def rolls_of(db: Connection, user_id: int) -> dict[Place, list[int]]:
    """The numbers of those that they made, and of those that a GM made for their characters."""
    return _found(db, rolls.c.number, or_(rolls.c.user_id == user_id, rolls.c.player_id == user_id))


def _found(db: Connection, key: Column[int], chosen: ColumnElement[bool]) -> dict[Place, list[int]]:
    keys: defaultdict[int, list[int]] = defaultdict(list)
    for channel_id, value in db.execute(select(key.table.c.channel_id, key).where(chosen)):
        keys[channel_id].append(value)
    place = select(channels.c.id, channels.c.parent_id, channels.c.guild_id)
    return {
        Place(*db.execute(place.where(channels.c.id == id_)).one()): sorted(keys[id_])
        for id_ in sorted(keys)
    }


def pieces(keys: Sequence[int], size: int) -> Iterator[Sequence[int]]:
    return (keys[at : at + size] for at in range(0, len(keys), size))


async def forgetting(store: Store, user_id: int) -> AsyncIterator[Step]:
    """Each step must be written before the next is asked for."""

    async def through(
        key: Column[int], chosen: ColumnElement[bool], change: _Change, size: int
    ) -> AsyncIterator[Step]:
        for place, keys in (await store.read(lambda db: _found(db, key, chosen))).items():
            for some in pieces(keys, size):
                yield Step(partial(_apply, change, place.channel_id, some), place.root_id)

    who = await store.read(lambda db: _identify(db, user_id))
    # Twice, since until their sheets are gone others can still attack them.
    for _ in range(2):
        for search in _searches(who):
            async for step in through(*search):
                yield step
        owned = await store.read(lambda db: sheets_of(db, user_id))
        for some in pieces([id_ for _, id_ in owned], LARGE_ROWS_A_STEP):
            yield _deleting(sheets, sheets.c.id.in_(some), sheets.c.owner_id == user_id)
    yield _deleting(gms, gms.c.user_id == user_id)
    # Last, since one of them is the question whose button resumes this.
    naming = or_(drafts.c.user_id == user_id, _names(drafts.c.content, who))
    async for step in through(drafts.c.id, naming, _delete_drafts, LARGE_ROWS_A_STEP):
        yield step


def _apply(change: _Change, channel_id: int, keys: Sequence[int], db: Connection) -> None:
    change(db, channel_id, keys)


def _deleting(table: Any, *chosen: ColumnElement[bool]) -> Step:
    return Step(lambda db: db.execute(delete(table).where(*chosen)), None)


def _identify(db: Connection, user_id: int) -> Forgotten:
    """With the sheets that they have, and those that they rolled with and then deleted."""
    rolled = select(rolls.c.sheet_id).where(
        rolls.c.user_id == user_id, rolls.c.player_id == user_id
    )
    gone = rolled.where(~exists().where(sheets.c.id == rolls.c.sheet_id)).distinct()
    ids = [*db.scalars(gone), *(id_ for _, id_ in sheets_of(db, user_id))]
    return Forgotten(user_id, frozenset(filter(None, ids)))


def _names(column: Column[Any], who: Forgotten) -> ColumnElement[bool]:
    """Whether stored JSON holds their id, or that of one of their sheets."""
    pattern = f'"(id|by|[a-z]+_id)":{who.id}[,}}]|<@!?{who.id}>'
    if who.sheet_ids:
        ids = "|".join(map(str, who.sheet_ids))
        pattern += f'|"(sheet_id|sheet|attacker|target)":({ids})[,}}]'
    text = type_coerce(column, Text)
    return and_(text != "[]", text.regexp_match(pattern))  # which spares most rolls the pattern


def _searches(who: Forgotten) -> list[tuple[Column[int], ColumnElement[bool], _Change, int]]:
    def any_names(*columns: Column[Any]) -> ColumnElement[bool]:
        return or_(false(), *(and_(c.is_not(None), _names(c, who)) for c in columns))

    theirs = func.coalesce(rolls.c.player_id, rolls.c.user_id, 0) == who.id
    in_requests = or_(requests.c.opener_id == who.id, any_names(requests.c.seats, requests.c.rival))
    in_contests = or_(
        contests.c.opener_id == who.id, any_names(contests.c.sides, contests.c.strike)
    )
    in_rolls = or_(
        rolls.c.user_id == who.id,
        rolls.c.rival_id == who.id,
        any_names(rolls.c.adjustments, rolls.c.attack),
    )
    in_fights = any_names(turn_orders.c.turns, turn_orders.c.trail)
    return [
        (requests.c.number, in_requests, partial(_in_requests, who), 5),
        (contests.c.number, in_contests, partial(_in_contests, who), _REWRITES_A_STEP),
        (rolls.c.number, and_(theirs, ~_needed()), _delete_rolls, ROWS_A_STEP),
        (rolls.c.number, or_(theirs, in_rolls), partial(_in_rolls, who), _REWRITES_A_STEP),
        (turn_orders.c.channel_id, in_fights, partial(_in_fight, who), 1),
    ]


def _needed() -> ColumnElement[bool]:
    """Whether a roll decided a contest, or is what a request's answers are settled against."""
    uses = contests.c.first_roll, contests.c.second_roll, requests.c.rival_roll
    return or_(
        *(
            exists().where(use.table.c.channel_id == rolls.c.channel_id, use == rolls.c.number)
            for use in uses
        )
    )


def _in_requests(who: Forgotten, db: Connection, channel_id: int, numbers: Sequence[int]) -> None:
    chosen = requests.c.channel_id == channel_id, requests.c.number.in_(numbers)
    for request in calls.where(db, Request, *chosen):
        if request.opener_id == who.id and request.reason:  # their words, copied onto the answers
            answers = [*request.roll_numbers, request.rival_roll or 0]
            history.change(db, channel_id, answers, reason="")
        calls.save(db, anonymous.request(request, who))


def _in_contests(who: Forgotten, db: Connection, channel_id: int, numbers: Sequence[int]) -> None:
    chosen = contests.c.channel_id == channel_id, contests.c.number.in_(numbers)
    found = calls.where(db, Contest, *chosen)
    worded = [n for c in found if c.opener_id == who.id and c.reason for n in c.roll_numbers]
    history.change(db, channel_id, worded, reason="")
    for contest in found:
        calls.save(db, anonymous.contest(contest, who))


def _delete_rolls(db: Connection, channel_id: int, numbers: Sequence[int]) -> None:
    chosen = rolls.c.channel_id == channel_id, rolls.c.number.in_(numbers)
    db.execute(delete(rolls).where(*chosen, ~_needed()))


def _in_rolls(who: Forgotten, db: Connection, channel_id: int, numbers: Sequence[int]) -> None:
    for roll in history.whole(db, channel_id, numbers):
        left = row_of(anonymous.roll(roll, who))
        if changes := {name: left[name] for name, was in row_of(roll).items() if left[name] != was}:
            history.change(db, channel_id, [roll.number], **changes)


def _in_fight(who: Forgotten, db: Connection, channel_id: int, _: Sequence[int]) -> None:
    if order := turns.get(db, channel_id):
        turns.save(db, anonymous.turn_order(order, who))


def _delete_drafts(db: Connection, _: int, ids: Sequence[int]) -> None:
    db.execute(delete(drafts).where(drafts.c.id.in_(ids)))
