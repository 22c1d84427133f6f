"""Writing traits by hand: `/sheet create`, `set`, `unset` and `edit`, and their forms."""

from dataclasses import replace

from cubilete.features.sheets import reports, routes
from cubilete.features.sheets.actions import check_name_is_free, noted
from cubilete.features.sheets.saving import check_may_create, rewrite, save_new
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.model.reply import Answer, Button, Choice, Field, File, Form, Reply, whisper
from cubilete.play import characters, questions
from cubilete.play.completion import Others, plainly
from cubilete.play.context import Context
from cubilete.sheet_data import changes
from cubilete.sheet_data.binding import Bound
from cubilete.sheet_data.lines import Line, refuse_mistakes
from cubilete.sheet_data.names import checked_name
from cubilete.sheet_data.reader import Reading, read_changes, read_edited, read_text
from cubilete.sheet_data.sheet import Part, Portable, Sheet
from cubilete.sheet_data.writing import to_line
from cubilete.store import sheets

_FORM_FIELDS = 5


def create(ctx: Context, name: str, traits: str = "", npc: bool = False) -> Answer:
    name = checked_name(name)
    check_may_create(ctx, npc=npc)
    check_name_is_free(ctx, name, npc=npc)
    if not traits:
        return _creation_form(ctx, name, "", npc=npc)
    return create_from_form(ctx, routes.Create(npc), traits, name)


def _creation_form(ctx: Context, name: str, text: str, *, npc: bool) -> Form:
    words = ctx.words
    fields = (
        Field(words.plain("form.traits"), text, words.plain("form.traits_hint"), multiline=True),
        Field(words.plain("form.name"), name),
    )
    return Form(words.plain("form.new_sheet"), routes.Create(int(npc)), fields)


def create_from_form(ctx: Context, to: routes.Create, text: str, name: str) -> Reply:
    npc = bool(to.npc)
    try:
        name = checked_name(name)
        check_may_create(ctx, npc=npc)
        check_name_is_free(ctx, name, npc=npc)
        sheet, skipped = _one_sheet(read_text(text))
    except UserError as error:
        return _returned(ctx, error, routes.Returned(text, npc, name[: limits.NAME_LENGTH]))
    sheet = replace(sheet, name=name, npc=npc)
    return save_new(ctx, sheet, skipped)


def _one_sheet(reading: Reading) -> tuple[Portable, list[Line]]:
    found, skipped = reading.sheets()
    if len(found) > 1:
        raise UserError("sheet.roster_pasted")
    return found[0], skipped


def _returned(ctx: Context, error: UserError, typed: routes.Returned) -> Reply:
    """The error, with a button that opens the form again as it was typed."""
    draft_id = questions.keep(ctx, typed)
    button = Button(ctx.words.plain("button.fix"), routes.Retry(draft_id), primary=True)
    return Reply(ctx.words.mistake(error), buttons=(button,), private=True, failed=True)


def retry(ctx: Context, to: routes.Retry) -> Form:
    kept = questions.recall(ctx, routes.Returned, to.draft)
    if kept.sheet is None:
        return _creation_form(ctx, kept.name, kept.text, npc=kept.npc)
    sheet = characters.controlled(ctx, characters.by_id(ctx, kept.sheet))
    return _edit_form(ctx, sheet, kept.version, kept.text.splitlines())


def set_(ctx: Context, traits: str, character: str = "") -> Reply:
    sheet, words = characters.changeable(ctx, character), ctx.words
    before = sheet.portable()
    bound = _strict(read_changes(traits, before))
    _save(ctx, sheet, bound.sheet, [p for p in bound.sheet.parts if p not in bound.changed])
    earlier = {changes.key(part): part for part in before.parts}
    added = [part.name for part in bound.changed if changes.key(part) not in earlier]
    old = [
        to_line(earlier[k], words.language)
        for p in bound.changed
        if (k := changes.key(p)) in earlier
    ]
    report = reports.report(
        words,
        words.say("sheet.updated", name=sheet.name),
        reports.understood(words, bound.sheet.traits, bound.changed),
        bound.skipped,
        words.say("sheet.before", traits=old) if old else None,
        words.say("sheet.added", names=added) if added else None,
    )
    return noted(ctx, sheet, report)


def _strict(bound: Bound) -> Bound:
    refuse_mistakes(bound.skipped)
    if not bound.changed:
        raise UserError("reader.nothing")
    return bound


def unset(ctx: Context, traits: str, character: str = "") -> Reply:
    sheet = characters.changeable(ctx, character)
    removed = changes.named(sheet.portable(), traits)
    after = changes.without(sheet.portable(), removed)
    _save(ctx, sheet, after, after.parts)
    names = [part.name for part in removed]
    return noted(ctx, sheet, whisper(ctx.words.say("sheet.removed", names=names, name=sheet.name)))


def _save(ctx: Context, sheet: Sheet, after: Portable, kept: list[Part]) -> None:
    counters = sheets.counters_of(ctx.db, sheet.id, hidden_too=ctx.is_gm)
    changes.check_unused(sheet.traits, after.traits, [*kept, *counters])
    rewrite(ctx, sheet.id, after)


def edit(ctx: Context, character: str = "") -> Form:
    sheet = characters.changeable(ctx, character)
    lines = [to_line(part, ctx.words.language) for part in sheet.portable().parts]
    return _edit_form(ctx, sheet, sheet.version, lines)


def _edit_form(ctx: Context, sheet: Sheet, version: int, lines: list[str]) -> Form:
    boxes = [""]
    for line in lines:
        if len(boxes[-1]) + len(line) >= limits.PASTE_LENGTH:
            boxes.append("")
        boxes[-1] += line + "\n"
    if len(boxes) > _FORM_FIELDS:
        raise UserError("sheet.too_long_for_form")
    labels = ["form.traits", *["form.more_traits"] * len(boxes)]
    fields = tuple(
        Field(ctx.words.plain(label), box.rstrip("\n"), required=False, multiline=True)
        for label, box in zip(labels, boxes, strict=False)
    )
    return Form(sheet.name, routes.Edit(sheet.id, version), fields)


def edit_from_form(ctx: Context, to: routes.Edit, *boxes: str) -> Reply:
    sheet, text = characters.controlled(ctx, characters.by_id(ctx, to.sheet)), "\n".join(boxes)
    words = ctx.words
    if sheet.version != to.version:
        stale = words.mistake(UserError("sheet.stale_form", name=sheet.name))
        return Reply(stale, file=File("sheet.txt", text.encode()), private=True, failed=True)
    try:
        after, _, skipped = _strict(read_edited(text, sheet.portable()))
        _save(ctx, sheet, after, [])
    except UserError as error:
        return _returned(ctx, error, routes.Returned(text, sheet=sheet.id, version=to.version))
    removed = changes.lost(sheet.portable(), after)
    report = reports.report(
        words,
        words.say("sheet.updated", name=sheet.name),
        reports.understood(words, after.traits, after.parts),
        skipped,
        words.say("sheet.removed", names=removed, name=sheet.name) if removed else None,
    )
    return noted(ctx, sheet, report)


def complete_trait(ctx: Context, typed: str, others: Others) -> list[Choice]:
    sheet = characters.changeable(ctx, others.get("character", ""))
    return plainly(list(dict.fromkeys(part.name for part in sheet.portable().parts)), typed)
