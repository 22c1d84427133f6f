"""The history. Whatever is read for showing takes a viewer, and `visible` says what they get."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple, cast

from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    Select,
    and_,
    bindparam,
    false,
    func,
    insert,
    literal_column,
    or_,
    select,
    update,
)

from cubilete.model import views
from cubilete.model.rolls import DICE, Recipe, Roll, Visibility
from cubilete.model.tables import Viewer
from cubilete.model.views import RollView
from cubilete.store.columns import columns_for, record_of, row_of
from cubilete.store.prepared import Prepared, PreparedIn
from cubilete.store.schema import rolls
from cubilete.store.tables import at_table
from cubilete_rules import Outcome

_SEARCHED_AT_ONCE = 2_000
_INSERT = Prepared(insert(rolls))
_ROLLS = select(*columns_for(Roll, rolls))
_IN_CHANNEL = _ROLLS.where(rolls.c.channel_id == bindparam("channel")).order_by(rolls.c.number)
_NUMBERED = PreparedIn(_IN_CHANNEL, rolls.c.number)


def visible(viewer: Viewer, source: FromClause = rolls) -> ColumnElement[bool]:
    roll = source.c
    theirs = or_(roll.user_id == viewer.id, roll.rival_id == viewer.id)
    return or_(
        roll.visibility == Visibility.PUBLIC,
        and_(roll.visibility == Visibility.SECRET, theirs),
        roll.gm_sees if viewer.is_gm else false(),
    )


def _row(roll: Roll) -> dict[str, Any]:
    row = row_of(roll)
    row["system"], row["masked"] = roll.attempt.system, roll.attempt.secret
    row["waiting"] = (roll.attack and roll.attack.waiting) or None
    return row


def add(db: Connection, made: Sequence[Roll]) -> None:
    for roll in made:
        _INSERT(db, _row(roll))


def change(db: Connection, channel_id: int, numbers: Collection[int], **values: Any) -> None:
    """Set only these fields, since a roll that was read for a player has others masked."""
    if attempt := values.get("attempt"):
        values["masked"] = attempt.secret
    if attack := values.get("attack"):
        values["waiting"] = attack.waiting or None
    chosen = and_(rolls.c.channel_id == channel_id, rolls.c.number.in_(numbers))
    db.execute(update(rolls).where(chosen).values(values))


def reveal(db: Connection, channel_id: int, numbers: Collection[int]) -> None:
    change(db, channel_id, numbers, visibility=Visibility.PUBLIC, revealed_from=rolls.c.visibility)


def _read(db: Connection, channel_id: int, viewer: Viewer, query: Select[Any]) -> list[RollView]:
    rows = db.execute(query.where(rolls.c.channel_id == channel_id, visible(viewer))).all()
    return [views.of_roll(record_of(Roll, row), viewer) for row in rows]


def get(
    db: Connection, channel_id: int, viewer: Viewer, numbers: Collection[int]
) -> list[RollView]:
    """Those of the numbered rolls that the viewer may see, oldest first."""
    rows = _numbered_for(viewer.is_gm)(db, numbers, channel=channel_id, viewer=viewer.id)
    return [views.of_roll(record_of(Roll, row), viewer) for row in rows]


@cache
def _numbered_for(is_gm: bool) -> PreparedIn:
    whoever = Viewer(cast(int, bindparam("viewer")), is_gm)
    return PreparedIn(_IN_CHANNEL.where(visible(whoever)), rolls.c.number)


def whole(db: Connection, channel_id: int, numbers: Collection[int]) -> list[Roll]:
    """For applying the rules, not for showing: nothing is left out."""
    return [record_of(Roll, row) for row in _NUMBERED(db, numbers, channel=channel_id)]


def waiting(db: Connection, channel_id: int, viewer: Viewer) -> list[RollView]:
    """The attacks whose hit has yet to be applied."""
    return _read(db, channel_id, viewer, _ROLLS.where(rolls.c.waiting.is_not(None)))


def own_recipe(
    db: Connection, channel_id: int, user_id: int, number: int
) -> tuple[Recipe, datetime | None] | None:
    """What this user typed for a roll, even a blind one, and when they last repeated it."""
    query = select(rolls.c.recipe, rolls.c.repeated_at).where(
        rolls.c.channel_id == channel_id, rolls.c.number == number, rolls.c.user_id == user_id
    )
    row = db.execute(query).first()
    return (row.recipe, row.repeated_at) if row and row.recipe else None


def page(
    db: Connection,
    channel_id: int,
    viewer: Viewer,
    size: int,
    *,
    before: int | None = None,
    after: int | None = None,
    user_id: int | None = None,
) -> list[RollView]:
    """The rolls nearest to the key: newest first, or oldest first when it is `after`."""
    query = _ROLLS.limit(size)
    if user_id is not None:
        # As a subquery, or SQLite walks the whole channel to find a player who seldom rolls.
        theirs = select(rolls.c.number).where(
            rolls.c.user_id == user_id, rolls.c.channel_id == channel_id, visible(viewer)
        )
        theirs = _from_key(theirs.limit(size), before, after).correlate(None)
        query = query.where(rolls.c.number.in_(theirs))
    return _read(db, channel_id, viewer, _from_key(query, before, after))


class Outline(NamedTuple):
    number: int
    sheet_id: int | None
    character: str | None
    reason: str


def outlines(
    db: Connection,
    channel_id: int,
    viewer: Viewer,
    *,
    before: int | None,
    after: int | None,
    user_id: int | None,
) -> Iterator[Outline]:
    """In the order of `page`, for a search that ignores accents, which SQL cannot do on both."""
    query = select(*(rolls.c[name] for name in Outline._fields)).limit(_SEARCHED_AT_ONCE)
    query = query.where(rolls.c.channel_id == channel_id, visible(viewer))
    query = query.where(rolls.c.user_id == user_id) if user_id else query
    while rows := db.execute(_from_key(query, before, after)).all():
        yield from map(Outline._make, rows)
        before, after = (rows[-1].number, None) if after is None else (None, rows[-1].number)


def _from_key(query: Select[Any], before: int | None, after: int | None) -> Select[Any]:
    if after is not None:
        return query.where(rolls.c.number > after).order_by(rolls.c.number)
    if before is not None:
        query = query.where(rolls.c.number < before)
    return query.order_by(rolls.c.number.desc())


def hidden_from(db: Connection, table_id: int, user_id: int) -> bool:
    """Whether the table holds a hidden roll that is not this user's own secret."""
    unseen = func.coalesce(visible(Viewer(user_id, is_gm=False)), false()) == false()
    query = select(rolls.c.number).where(at_table(rolls.c.channel_id, table_id), unseen)
    return db.execute(query.limit(1)).first() is not None


class Tally(NamedTuple):
    """The rolls that share their faces and their result."""

    system: str
    faces: tuple[int, ...]
    outcome: Outcome | None
    masked: bool
    rolls: int
    graded: int
    """How many had odds of their own."""
    expected: float | None
    variance: float | None


def tally(db: Connection, channel_id: int, viewer: Viewer, user_id: int) -> list[Tally]:
    groups, chance = (
        (rolls.c.system, rolls.c.faces, rolls.c.outcome, rolls.c.masked),
        rolls.c.chance,
    )
    sums = func.count(), func.count(chance), func.sum(chance), func.sum(chance * (1 - chance))
    query = select(*groups, *sums).where(
        rolls.c.player_id == user_id,
        rolls.c.channel_id == channel_id,
        rolls.c.system != literal_column(f"'{DICE}'"),  # a literal, to match the partial index
        visible(viewer),
    )
    return [Tally(*row) for row in db.execute(query.group_by(*groups)).all()]
