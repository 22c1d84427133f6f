"""`/sheet import` and `/sheet export`."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from pathlib import PurePath

from cubilete.features.sheets import reports, routes, saving
from cubilete.features.sheets.actions import namesake, noted
from cubilete.language.markup import Markup, join
from cubilete.language.text import shorten
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.model.reply import NO_TEXT, File, Reply
from cubilete.play import characters, questions
from cubilete.play.context import Context, Job
from cubilete.sheet_data import changes, native
from cubilete.sheet_data.lines import Line
from cubilete.sheet_data.names import Names, checked_name
from cubilete.sheet_data.reader import read_file
from cubilete.sheet_data.sheet import Portable, Sheet
from cubilete.sheet_data.writing import to_csv
from cubilete.store import sheets

_LISTED_LENGTH = 300


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    size: int
    fetch: Callable[[], Awaitable[bytes]]


async def import_(job: Job, file: Upload, name: str = "", npc: bool | None = None) -> Reply:
    if file.size > limits.FILE_BYTES:
        raise UserError("reader.too_large", limit=limits.FILE_BYTES >> 20)
    words = await job.read(lambda ctx: ctx.words)
    async with job.services.heavy_work:
        data = await file.fetch()
        found, skipped = await asyncio.to_thread(_read, file.name, data, name, npc)
        read = await asyncio.to_thread(reports.whole, words, found)

    def save(ctx: Context) -> Reply:
        return _import(ctx, found, reports.report(words, NO_TEXT, read, skipped))

    return await job.write(save)


def _read(file: str, data: bytes, name: str, npc: bool | None) -> tuple[list[Portable], list[Line]]:
    found, skipped = read_file(file, data).sheets()
    if len(found) > 1 and name:
        found = [Names((s.name or "", s) for s in found).one(name, "sheet.not_in_roster")]
    elif len(found) == 1:
        from_file = shorten(PurePath(file).stem.replace("_", " "), limits.NAME_LENGTH)
        found = [replace(found[0], name=name or found[0].name or from_file)]
    named = (replace(sheet, name=checked_name(sheet.name or "")) for sheet in found)
    return [sheet if npc is None else replace(sheet, npc=npc) for sheet in named], skipped


def _targets(ctx: Context, found: list[Portable]) -> list[Sheet | None]:
    """The existing sheet that each would replace."""
    listed = characters.known(ctx)
    targets: list[Sheet | None] = []
    for sheet in found:
        name = sheet.name or ""
        # A GM who updates an NPC need not say again that it is one.
        other = namesake(listed, name, npc=sheet.npc) or namesake(listed, name, npc=ctx.is_gm)
        if other and (not characters.controls(ctx, other) or (sheet.npc and other.owner_id)):
            raise UserError("sheet.name_taken", name=other.name)
        targets.append(target := characters.by_id(ctx, other.id) if other else None)
        if target and sheet.counters is None:
            changes.check_unused(
                target.traits,
                sheet.traits,
                sheets.counters_of(ctx.db, target.id, hidden_too=ctx.is_gm),
            )
    saving.check_may_create(ctx, npc=any(s.npc for s in found), count=targets.count(None))
    return targets


def _import(ctx: Context, found: list[Portable], report: Reply) -> Reply:
    targets = _targets(ctx, found)
    if not any(targets):
        return replace(report, text=_apply(ctx, found, targets).text)
    names = [target.name for target in targets if target]
    asked = ctx.words.say("sheet.replace_question", names=names[:10], count=len(names))
    question = questions.confirm(
        ctx,
        routes.Replacement([native.to_object(sheet) for sheet in found], _versions(targets)),
        routes.Import,
        join([asked, _losses(ctx, found, targets)], " "),
        "button.replace",
    )
    return replace(question, card=report.card)


def _losses(ctx: Context, found: list[Portable], targets: list[Sheet | None]) -> Markup | None:
    lost = {
        name: None
        for sheet, target in zip(found, targets, strict=True)
        if target
        for name in changes.lost(target.portable(), changes.carried_over(target.portable(), sheet))
    }
    names = shorten(", ".join(lost), _LISTED_LENGTH)
    return ctx.words.say("sheet.would_lose", names=names, count=len(lost)) if lost else None


def _versions(targets: list[Sheet | None]) -> list[list[int] | None]:
    return [[target.id, target.version] if target else None for target in targets]


def confirm_import(ctx: Context, to: routes.Import) -> Reply:
    kept = questions.take(ctx, routes.Replacement, to.draft)
    found = [native.from_object(sheet) for sheet in kept.sheets]
    targets = _targets(ctx, found)
    if _versions(targets) != kept.versions:
        raise UserError("sheet.stale_import")
    return questions.answered(_apply(ctx, found, targets))


def _apply(ctx: Context, found: list[Portable], targets: list[Sheet | None]) -> Reply:
    for sheet, target in zip(found, targets, strict=True):
        if target:
            saving.rewrite(ctx, target.id, changes.carried_over(target.portable(), sheet))
            saving.replace_counters(ctx, target.id, sheet)
        else:
            saving.add(ctx, sheet)
    words, last = ctx.words, found[-1]
    if len(found) > 1:
        key = "sheet.imported_npcs" if last.npc or targets[-1] else "sheet.imported_own"
        text = words.say(key, name=last.name, sheets=len(found))
    else:
        text = (
            words.say("sheet.updated", name=last.name) if targets[0] else saving.created(ctx, last)
        )
    reply = Reply(text, private=True)
    for target in [t for t in targets if t and characters.someone_elses(ctx, t)][:3]:
        reply = noted(ctx, target, reply)
    return reply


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
