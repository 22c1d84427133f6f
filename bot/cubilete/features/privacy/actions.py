"""`/privacy export` and `/privacy forget`, which reach every table."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

from cubilete.features.history import exports, fields
from cubilete.features.history.archives import Packer
from cubilete.features.privacy import routes
from cubilete.framework import questions
from cubilete.framework.context import Context, Job
from cubilete.model.reply import Reply
from cubilete.model.tables import Place, Viewer
from cubilete.sheet_data import native
from cubilete.store import Connection, drafts, personal, rolls, sheets, tables

_THEN_ROLLS, _END = '\n], "rolls": [\n', "\n]}\n"


async def export(job: Job) -> Reply:
    me = job.caller.person.id
    async with job.heavy(in_steps=True):
        words, gm_of, owned, rolled = await job.read(
            lambda ctx: (
                ctx.words,
                personal.tables_run_by(ctx.db, me),
                personal.sheets_of(ctx.db, me),
                personal.rolls_of(ctx.db, me),
            )
        )
        about = json.dumps({"user_id": str(me), "gm_of_tables": list(map(str, gm_of))})
        head, limit = about.removesuffix("}") + ', "sheets": [\n', job.caller.upload_limit
        packer = Packer("cubilete.json", limit, head=head, between=",\n", tail=_THEN_ROLLS + _END)

        def read_sheet(table_id: int, sheet_id: int, db: Connection) -> list[fields.Row]:
            return _sheet(db, table_id, sheet_id, is_gm=table_id in gm_of)

        def read_rolls(place: Place, numbers: Sequence[int], db: Connection) -> list[fields.Row]:
            viewer = Viewer(me, tables.find(db, place).id in gm_of)
            seen = rolls.get(db, place.channel_id, viewer, numbers)
            rows = fields.rows(db, place.channel_id, viewer, seen)
            return [{"channel_id": str(place.channel_id), **row} for row in rows]

        for sheet in owned:
            await exports.pack(job, partial(read_sheet, *sheet), exports.json_lines, packer)
        packer.next_list(_THEN_ROLLS, tail=_END)
        for place, numbers in rolled.items():
            for some in personal.pieces(numbers, exports.PAGE):
                await exports.pack(
                    job, partial(read_rolls, place, some), exports.json_lines, packer
                )
        return await exports.with_files(words.say("privacy.exported"), packer)


def _sheet(db: Connection, table_id: int, sheet_id: int, *, is_gm: bool) -> list[fields.Row]:
    sheet = sheets.get(db, table_id, sheet_id)
    if sheet is None:
        return []
    whole = sheet.portable(tuple(sheets.counters_of(db, sheet.id, hidden_too=is_gm)))
    conditions = [
        {key: value for key, value in asdict(condition).items() if key != "fresh"}
        for condition in sheet.conditions
    ]
    return [native.to_object(whole) | {"conditions": conditions, "table_id": str(table_id)}]


def forget(ctx: Context) -> Reply:
    question = ctx.words.say("privacy.forget_question")
    return questions.confirm(ctx, routes.Forgetting(), routes.Forget, question, "button.delete_all")


async def confirm_forget(job: Job, to: routes.Forget) -> Reply:
    """The question is the last thing to go, so its button resumes an erasure that was cut short."""
    store = job.services.store
    async with job.heavy(in_steps=True):
        await job.read(lambda ctx: questions.recall(ctx, routes.Forgetting, to.draft))
        async for step in personal.forgetting(store, job.caller.person.id, to.draft):
            async with job.step():
                await store.write(step.work, within=step.within)
        await store.scrub()
        await store.write(lambda db: drafts.remove(db, to.draft), within=job.caller.place.root_id)
    assert job.words
    return questions.answered(Reply(job.words.say("privacy.forgotten")))
