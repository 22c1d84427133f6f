"""The button that opens a paste's or an import's skipped lines, to be corrected and added."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from cubilete.features.sheets import forms, reports, routes, storage
from cubilete.features.sheets.actions import noted
from cubilete.features.sheets.reader import Character, Reading, find
from cubilete.features.sheets.reader.binder import Bound
from cubilete.features.sheets.reader.lines import Line, once_each, refuse_mistakes
from cubilete.framework import questions
from cubilete.framework.context import Context, Job
from cubilete.language.i18n import Words
from cubilete.language.markup import bold
from cubilete.language.text import fold, shorten
from cubilete.model import limits
from cubilete.model.counters import Counter
from cubilete.model.errors import UserError
from cubilete.model.reply import Button, Form, Reply
from cubilete.play import parts
from cubilete.sheet_data import changes
from cubilete.sheet_data.sheet import Sheet
from cubilete.store import sheets

_MOST_SHEETS = 25
_ROOM = 3 * limits.PASTE_LENGTH
_LONGEST_LINE = 1_000


def offered(ctx: Context, reply: Reply, reading: Reading, ids: Sequence[int]) -> Reply:
    """The reply with the button, if any line was skipped. `ids` are those of the saved sheets."""
    several = len(ids) > 1
    lines: list[str] = []
    prose: list[str] = []
    mended: list[int] = []
    room, whole = _ROOM, True
    for character, sheet_id in zip(reading.characters, ids, strict=True):
        skipped = character.skipped if several else [*reading.strays, *character.skipped]
        if skipped and (whole := whole and len(mended) < _MOST_SHEETS):
            mended.append(sheet_id)
            lines += [ctx.words.plain("sheet.name_line", name=character.sheet.name)] * several
        for line in skipped if whole else ():
            room -= len(text := shorten(line.text, _LONGEST_LINE)) + 1
            if not (whole := room > 0):
                break
            lines.append(text)
            prose += [] if line.cause else [text]
    if not mended:
        return reply
    draft = questions.keep(ctx, routes.Skipped("\n".join(lines), mended, prose))
    label = ctx.words.plain("sheet.mend" if whole else "sheet.mend_first")
    return replace(reply, buttons=(Button(label, routes.OpenSkipped(draft)),))


def open_form(ctx: Context, to: routes.OpenSkipped) -> Form:
    kept = questions.recall(ctx, routes.Skipped, to.draft)
    fields = forms.boxes(ctx.words, kept.text.splitlines())
    return Form(ctx.words.plain("sheet.mend"), routes.Mend(to.draft), fields)


async def mend(job: Job, to: routes.Mend, *boxes: str) -> Reply:
    def load(ctx: Context) -> tuple[Words, routes.Skipped, list[tuple[Sheet, list[Counter]]]]:
        kept = questions.recall(ctx, routes.Skipped, to.draft)
        return ctx.words, kept, list(storage.with_counters(ctx, kept.sheets).values())

    words, kept, loaded = await job.read(load)
    typed = replace(kept, text="\n".join(boxes))
    try:
        async with storage.pace(job, typed.text, *(sheet for sheet, _ in loaded)):
            results, strays = await asyncio.to_thread(_read, typed, loaded)
            report = await asyncio.to_thread(_report, words, results, strays)
            contents = await asyncio.to_thread(_contents, results)
            return await job.write(lambda ctx: _save(ctx, results, contents, strays, report))
    except UserError as error:
        return await forms.returned(job, error, typed, routes.OpenSkipped)


def _read(
    typed: routes.Skipped, loaded: list[tuple[Sheet, list[Counter]]]
) -> tuple[list[tuple[Sheet, Bound]], list[Line]]:
    """Each sheet with its mended lines set, and the lines that are for none of them."""
    if not loaded:
        raise UserError("error.sheet_gone")
    prose = set(typed.prose)
    lines = [Line(number, line.strip()) for number, line in enumerate(typed.text.splitlines(), 1)]
    waiting = {fold(sheet.name): (sheet, counters) for sheet, counters in loaded}
    results, strays = [], [line for line in lines if line.text in prose]
    for found in find("\n".join("" if line.text in prose else line.text for line in lines)):
        key = fold((found.name or "") if len(typed.sheets) > 1 else loaded[0][0].name)
        if key not in waiting:
            strays += found.lines()
            continue
        sheet, counters = waiting.pop(key)
        bound = found.onto(sheet.portable())
        changes.check_unused(sheet.traits, bound.sheet.traits, [*bound.kept, *counters])
        results.append((sheet, bound))
    return results, strays


def _contents(results: list[tuple[Sheet, Bound]]) -> dict[int, sheets.Contents]:
    return {sheet.id: sheets.Contents.of(bound.sheet) for sheet, bound in results if bound.changed}


def _report(words: Words, results: list[tuple[Sheet, Bound]], strays: list[Line]) -> Reply:
    skipped = once_each([*strays, *(line for _, bound in results for line in bound.skipped)])
    changed = [(sheet, bound) for sheet, bound in results if bound.changed]
    if not changed:
        refuse_mistakes(skipped)
        raise UserError("sheet.nothing_mended")
    read = (
        parts.lines(
            bold(sheet.name) if len(results) > 1 else None,
            reports.understood(words, bound.sheet.traits, bound.changed),
            reports.before(words, sheet.portable(), bound.changed),
        )
        for sheet, bound in changed
    )
    headline = words.say("sheet.updated", name=[sheet.name for sheet, _ in changed])
    return reports.report(words, headline, parts.paragraphs(*read), skipped)


def _save(
    ctx: Context,
    results: list[tuple[Sheet, Bound]],
    contents: dict[int, sheets.Contents],
    strays: list[Line],
    report: Reply,
) -> Reply:
    left = Reading([Character(bound.sheet, bound.skipped, None) for _, bound in results], strays)
    reply = offered(ctx, report, left, [sheet.id for sheet, _ in results])
    for sheet, bound in results:
        if bound.changed:
            storage.rewrite(ctx, sheet, contents[sheet.id])
            reply = noted(ctx, sheet, reply)
    return reply
