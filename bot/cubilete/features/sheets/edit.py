"""Changing a sheet by hand: `/sheet set`, `unset` and `edit`. One mistake changes nothing."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from cubilete.features.sheets import create, forms, reports, routes, storage
from cubilete.features.sheets.actions import noted
from cubilete.features.sheets.reader import read_changes, read_edited
from cubilete.framework import questions
from cubilete.framework.completion import Others, plainly
from cubilete.framework.context import Context, Job
from cubilete.language.i18n import Words
from cubilete.model.counters import Counter
from cubilete.model.errors import UserError
from cubilete.model.lines import Part
from cubilete.model.reply import Choice, File, Form, Reply, whisper
from cubilete.play import characters
from cubilete.sheet_data import changes
from cubilete.sheet_data.sheet import Portable, Sheet
from cubilete.sheet_data.text_formats import to_line
from cubilete.store import sheets

_ATTEMPTS = 20  # in each, at least one of those who change a sheet at once gets through


class _Change(NamedTuple):
    after: Portable
    kept: list[Part]
    """What was not read again, and so may need a trait that has gone."""
    reply: Reply


async def _change(
    job: Job,
    text: str,
    which: Callable[[Context], Sheet],
    plan: Callable[[str, Sheet, Words], _Change],
) -> Reply:
    """Plans in a thread, and again if someone else changes the sheet before it is written."""

    def load(ctx: Context) -> tuple[Sheet, list[Counter], Words]:
        sheet = which(ctx)
        return sheet, sheets.counters_of(ctx.db, sheet.id, hidden_too=ctx.is_gm), ctx.words

    def prepare(
        sheet: Sheet, counters: list[Counter], words: Words
    ) -> tuple[sheets.Contents, Reply]:
        after, kept, reply = plan(text, sheet, words)
        changes.check_unused(sheet.traits, after.traits, [*kept, *counters])
        return sheets.Contents.of(after), reply

    def write(sheet: Sheet, contents: sheets.Contents, reply: Reply, ctx: Context) -> Reply:
        storage.rewrite(ctx, sheet, contents)
        return noted(ctx, sheet, reply)

    for _ in range(_ATTEMPTS):
        sheet, counters, words = await job.read(load)
        async with storage.pace(job, text, sheet):
            contents, reply = await asyncio.to_thread(prepare, sheet, counters, words)
        with suppress(storage.StaleSheetError):
            return await job.write(partial(write, sheet, contents, reply))
    raise storage.StaleSheetError(sheet)


async def set_(job: Job, traits: str, character: str = "") -> Reply:
    return await _change(job, traits, lambda ctx: characters.changeable(ctx, character), _plan_set)


def _plan_set(text: str, sheet: Sheet, words: Words) -> _Change:
    before = sheet.portable()
    bound = read_changes(text, before)
    added = changes.lost(bound.sheet, before)
    report = reports.report(
        words,
        words.say("sheet.updated", name=sheet.name),
        reports.understood(words, bound.sheet.traits, bound.changed),
        bound.skipped,
        reports.before(words, before, bound.changed),
        words.say("sheet.added", names=added) if added else None,
    )
    return _Change(bound.sheet, bound.kept, report)


async def unset(job: Job, traits: str, character: str = "") -> Reply:
    return await _change(
        job, traits, lambda ctx: characters.changeable(ctx, character), _plan_unset
    )


def _plan_unset(text: str, sheet: Sheet, words: Words) -> _Change:
    removed = changes.named(sheet.portable(), text)
    after = changes.without(sheet.portable(), removed)
    said = words.say("sheet.removed", names=[part.name for part in removed], name=sheet.name)
    return _Change(after, after.parts, whisper(said))


def edit(ctx: Context, character: str = "") -> Form:
    sheet = characters.changeable(ctx, character)
    lines = [to_line(part, ctx.words.language) for part in sheet.portable().parts]
    return Form(sheet.name, routes.Edit(sheet.id, sheet.version), forms.boxes(ctx.words, lines))


def retry(ctx: Context, to: routes.Retry) -> Form:
    kept = questions.recall(ctx, routes.Returned, to.draft)
    if kept.sheet is None:
        return create.form(ctx, kept.name, kept.text, npc=kept.npc)
    sheet = characters.controlled(ctx, characters.by_id(ctx, kept.sheet))
    fields = forms.boxes(ctx.words, kept.text.splitlines())
    return Form(sheet.name, routes.Edit(sheet.id, kept.version), fields)


async def edit_from_form(job: Job, to: routes.Edit, *boxes: str) -> Reply:
    def unchanged(ctx: Context) -> Sheet:
        sheet = characters.controlled(ctx, characters.by_id(ctx, to.sheet))
        if sheet.version != to.version:
            raise UserError("sheet.stale_form", name=sheet.name)
        return sheet

    text = "\n".join(boxes)
    try:
        return await _change(job, text, unchanged, _plan_edit)
    except UserError as error:
        if error.key in ("sheet.stale_form", "error.sheet_gone", "error.not_yours"):
            said = (job.words or job.caller.words()).mistake(error)
            return Reply(said, file=File("sheet.txt", text.encode()), private=True, failed=True)
        typed = routes.Returned(text, sheet=to.sheet, version=to.version)
        return await forms.returned(job, error, typed, routes.Retry)


def _plan_edit(text: str, sheet: Sheet, words: Words) -> _Change:
    after, _, skipped = read_edited(text, sheet.portable())
    removed = changes.lost(sheet.portable(), after)
    report = reports.report(
        words,
        words.say("sheet.updated", name=sheet.name),
        reports.understood(words, after.traits, after.parts),
        skipped,
        words.say("sheet.removed", names=removed, name=sheet.name) if removed else None,
    )
    return _Change(after, [], report)


def complete_trait(ctx: Context, typed: str, others: Others) -> list[Choice]:
    sheet = characters.changeable(ctx, others.get("character", ""))
    return plainly(list(dict.fromkeys(part.name for part in sheet.portable().parts)), typed)
