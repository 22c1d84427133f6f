"""`/privacy export` and `/privacy forget`, which reach every table."""

import asyncio
import json

from cubilete.features.history import exports
from cubilete.features.history.packing import Packer
from cubilete.features.privacy import routes
from cubilete.features.sheets.files import portable
from cubilete.model.reply import Reply
from cubilete.model.tables import Viewer
from cubilete.play import questions
from cubilete.play.context import Context, Job
from cubilete.sheet_data import native
from cubilete.store import erasing, sheets, tables


async def export(job: Job) -> Reply:
    me = job.caller.person.id

    def read(ctx: Context) -> tuple[str, dict[int, Viewer]]:
        gm_of = erasing.tables_run_by(ctx.db, me)
        mine = [
            native.to_object(portable(ctx, sheet, hidden_too=table in gm_of))
            | {"table_id": str(table)}
            for table, sheet in sheets.owned_anywhere(ctx.db, me)
        ]
        head = {"user_id": str(me), "gm_of_tables": list(map(str, gm_of)), "sheets": mine}
        viewers = {
            place.channel_id: Viewer(me, tables.find(ctx.db, place).id in gm_of)
            for place in erasing.places_of(ctx.db, me)
        }
        return json.dumps(head, ensure_ascii=False).removesuffix("}") + ', "rolls": [\n', viewers

    head, viewers = await job.read(read)
    packer = Packer(
        "cubilete.json", job.caller.upload_limit, head=head, between=",\n", tail="\n]}\n"
    )
    async with job.heavy(in_steps=True):
        for channel_id, viewer in viewers.items():
            async for page in exports.pages(job, channel_id, viewer, me):
                placed = [{"channel_id": str(channel_id), **row} for row in page]
                await asyncio.to_thread(packer.add, exports.json_lines(placed))
        files = await asyncio.to_thread(packer.finish)
    assert job.words
    return exports.with_files(job.words.say("privacy.exported"), files)


def forget(ctx: Context) -> Reply:
    question = ctx.words.say("privacy.forget_question")
    return questions.confirm(ctx, routes.Forgetting(), routes.Forget, question, "button.delete_all")


async def confirm_forget(job: Job, to: routes.Forget) -> Reply:
    def erase(ctx: Context) -> Reply:
        questions.take(ctx, routes.Forgetting, to.draft)
        erasing.forget(ctx.db, ctx.me.id)
        return questions.answered(Reply(ctx.words.say("privacy.forgotten")))

    return await job.write(erase, everywhere=True)
