"""`/sheet import` and `/sheet export`."""

import asyncio
import re

from cubilete.features.sheets import imports
from cubilete.features.sheets.sources import Source
from cubilete.framework.context import Context, Job
from cubilete.framework.options import Upload
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.model.reply import File, Reply
from cubilete.play import characters
from cubilete.sheet_data import native
from cubilete.sheet_data.sheet import Portable, Sheet
from cubilete.sheet_data.text_formats import to_csv
from cubilete.store import sheets


async def import_(job: Job, file: Upload, name: str = "", npc: bool | None = None) -> Reply:
    if file.size > limits.FILE_BYTES:
        raise UserError("reader.too_large", limit=limits.FILE_BYTES >> 20)
    async with job.heavy():
        job.file = await file.fetch()
        source = Source(job.file, file.name, name, npc, job.answers)
        return await imports.save(job, source, await asyncio.to_thread(source.read))


def portable(ctx: Context, sheet: Sheet, *, hidden_too: bool) -> Portable:
    counters = sheets.counters_of(ctx.db, sheet.id, hidden_too=hidden_too)
    return sheet.portable(tuple(counters))


def export(ctx: Context, character: str = "", format: str = "json") -> Reply:
    sheet = characters.readable(ctx, character)
    whole = portable(ctx, sheet, hidden_too=ctx.is_gm)
    # Excel splits columns at the system's list separator, which in Spain is the semicolon.
    separator = ";" if ctx.caller.locale == "es-ES" else ","
    text = native.to_json(whole) if format == "json" else to_csv(whole, separator)
    stem = re.sub(r"\W+", "_", sheet.name).strip("_") or "sheet"
    file = File(f"{stem}.{format}", text.encode())
    return Reply(ctx.words.say("sheet.exported", name=sheet.name), file=file, private=True)
