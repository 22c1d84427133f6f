"""`/history export`, and the paging that `/privacy export` shares."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial, reduce

from cubilete.features.history.packing import Packer
from cubilete.language.markup import Markup
from cubilete.language.spreadsheet import BYTE_ORDER_MARK, csv_text
from cubilete.model.calls import Contest
from cubilete.model.reply import File, Reply
from cubilete.model.rolls import Amount, Roll
from cubilete.model.tables import Viewer
from cubilete.play.context import Job
from cubilete.store import Connection, calls, rolls
from cubilete.systems import SYSTEMS

Row = dict[str, object]
FORMATS = ("csv", "json")
FIELDS = (
    *("number", "time", "user_id", "character", "system", "value", "difficulty", "modifier"),
    *("faces", "total", "outcome", "reason", "user_name", "by_gm", "terms", "visibility"),
    *("contest", "contest_result", "contest_why", "contest_rival_roll", "other_contests"),
    *("request", "repeat_of", "adjustments"),
)
_PAGE = 100


async def history(job: Job, format: str = "csv") -> Reply:
    viewer, words = await job.read(lambda ctx: (ctx.viewer, ctx.words))
    limit, name, count = job.caller.upload_limit, f"{words.plain('history.file')}.{format}", 0
    encode: Callable[[Sequence[Row]], str]
    if format == "json":
        packer, encode = Packer(name, limit, head="[\n", between=",\n", tail="\n]\n"), json_lines
    else:
        packer, encode = Packer(name, limit, head=BYTE_ORDER_MARK + csv_text([FIELDS])), _csv_lines
    async with job.heavy(in_steps=True):
        async for page in pages(job, job.caller.place.channel_id, viewer):
            count += len(page)
            await asyncio.to_thread(packer.add, encode(page))
        files = await asyncio.to_thread(packer.finish)
    return with_files(words.say("history.exported", count=count), files)


def with_files(text: Markup, files: Sequence[File]) -> Reply:
    """One message for each file, since the upload limit is for a whole message."""
    first = Reply(text, file=files[0], private=True)
    return reduce(Reply.followed_by, (Reply(file=file, private=True) for file in files[1:]), first)


async def pages(
    job: Job, channel_id: int, viewer: Viewer, user_id: int | None = None
) -> AsyncIterator[list[Row]]:
    """What the viewer may see of a channel's history, oldest first."""

    def read(db: Connection, after: int) -> tuple[int, list[Row]]:
        found = rolls.page(db, channel_id, viewer, _PAGE, after=after, user_id=user_id)
        contests = calls.by_roll(db, channel_id, viewer, [roll.number for roll in found])
        return found[-1].number if found else 0, [_row(r, contests[r.number]) for r in found]

    last = 0
    while True:
        async with job.step():
            last, page = await job.services.store.read(partial(read, after=last))
        if page:
            yield page
        if len(page) < _PAGE:
            return


def _number(amount: Amount | None) -> int | None:
    return amount.total if amount else None


def _row(roll: Roll, contests: Sequence[Contest]) -> Row:
    attempt, contest = roll.attempt, contests[0] if contests else None
    system = SYSTEMS.get(attempt.system)
    unmodified = attempt.modifier is None and system and system.option == "mod"
    return {
        "number": roll.number,
        "time": roll.time.isoformat(timespec="seconds"),
        "user_id": roll.user_id and str(roll.user_id),  # too long for a double, and so for Excel
        "character": roll.character,
        "system": attempt.system,
        "value": attempt.value.total,
        "difficulty": _number(attempt.difficulty),
        "modifier": 0 if unmodified else _number(attempt.modifier),
        "faces": roll.faces,
        "total": roll.total,
        "outcome": roll.outcome,
        "reason": roll.reason,
        "user_name": roll.user_name,
        "by_gm": roll.by_gm,
        "terms": attempt.value.terms,
        "visibility": roll.visibility,
        "contest": contest and contest.number,
        "contest_result": contest and contest.result_of(roll.number),
        "contest_why": contest and contest.verdict and contest.verdict.reason,
        "contest_rival_roll": contest and sum(contest.roll_numbers) - roll.number,
        "other_contests": [other.number for other in contests[1:]],
        "request": roll.request,
        "repeat_of": roll.repeat_of,
        "adjustments": [
            {
                "by": earlier.by_id and str(earlier.by_id),
                "by_name": earlier.by_name,
                "difficulty": _number(earlier.attempt.difficulty),
                "modifier": _number(earlier.attempt.modifier),
                "total": earlier.total,
                "outcome": earlier.outcome,
            }
            for earlier in roll.adjustments
        ],
    }


def json_lines(page: Sequence[Row]) -> str:
    return ",\n".join(json.dumps(row, ensure_ascii=False) for row in page)


def _csv_lines(page: Sequence[Row]) -> str:
    return csv_text([_cell(row[name]) for name in FIELDS] for row in page)


def _cell(value: object) -> object:
    if not isinstance(value, list | tuple):
        return value
    # Brackets, or a spreadsheet would read the faces 9 2 2 as a date.
    return json.dumps(value, ensure_ascii=False) if value else None
