"""Storing sheets: what typed, pasted and imported ones share."""

from collections.abc import Collection, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext

from cubilete.framework.context import Context, Job
from cubilete.language.markup import Markup, join
from cubilete.model import limits
from cubilete.model.counters import Counter
from cubilete.model.errors import UserError
from cubilete.play import characters
from cubilete.sheet_data.sheet import Portable, Sheet
from cubilete.store import sheets

_LIGHT_LETTERS = 1_500


class StaleSheetError(UserError):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__("sheet.changed_meanwhile", name=sheet.name)


def pace(job: Job, text: str, *changed: Sheet) -> AbstractAsyncContextManager[None]:
    """Reading much text is a heavy job. An everyday change never waits behind an import."""
    letters = len(text) + sum(len(t.formula or "") for sheet in changed for t in sheet.traits)
    return job.heavy() if letters > _LIGHT_LETTERS else nullcontext()


def check_may_create(ctx: Context, *, npc: bool, count: int = 1) -> None:
    """Players' sheets and NPCs are counted apart, so that neither can use up the other's."""
    if npc and not ctx.is_gm:
        raise UserError("sheet.npc_gm_only" if ctx.gms else "sheet.npc_needs_gm")
    if count and sheets.count(ctx.db, ctx.table.id, npc=npc) + count > limits.SHEETS:
        key = "sheet.too_many_npcs" if npc else "sheet.too_many_of_players"
        raise UserError(key, limit=limits.SHEETS)


def with_counters(ctx: Context, ids: Collection[int]) -> dict[int, tuple[Sheet, list[Counter]]]:
    """Those of the sheets that the caller may change, with the counters that they may see."""
    found = sheets.several(ctx.db, ctx.table.id, ids)
    counters = sheets.counters_of_all(ctx.db, found)
    return {
        sheet.id: (sheet, [c for c in counters[sheet.id] if ctx.is_gm or not c.hidden])
        for sheet in found.values()
        if characters.controls(ctx, sheet)
    }


def rewrite(ctx: Context, planned_on: Sheet, contents: sheets.Contents) -> None:
    sheet = characters.controlled(ctx, characters.by_id(ctx, planned_on.id))
    if sheet.version != planned_on.version:
        raise StaleSheetError(sheet)
    sheets.rewrite_all(ctx.db, ctx.table.id, {sheet.id: contents})


def add_all(ctx: Context, new: Sequence[tuple[Portable, sheets.Contents]]) -> list[int]:
    """Their ids. The first of the caller's own becomes their active sheet."""
    rows = [(sheet.name or "", None if sheet.npc else ctx.me, held) for sheet, held in new]
    ids = sheets.add_all(ctx.db, ctx.table, rows)
    if new and not new[0][0].npc:
        sheets.activate(ctx.db, ctx.table.id, ctx.me.id, ids[0])
    for sheet_id, (sheet, _) in zip(ids, new, strict=True):
        replace_counters(ctx, sheet_id, sheet)
    return ids


def replace_counters(ctx: Context, sheet_id: int, sheet: Portable) -> None:
    """A file's counters take the old ones' place. Only a GM's file can touch hidden ones."""
    if sheet.counters is None:
        return
    # A player's export has no hidden counters, so its silence must not delete them.
    hidden_too = ctx.is_gm and any(counter.hidden for counter in sheet.counters)
    sheets.remove_counters(ctx.db, sheets.counters_of(ctx.db, sheet_id, hidden_too=hidden_too))
    for counter in sheet.counters:
        if hidden_too or not counter.hidden:
            sheets.save_counter(ctx.db, sheet_id, counter)


def created(ctx: Context, sheet: Portable) -> Markup:
    """A GM who may have meant an NPC is told that this is not one."""
    text = ctx.words.say("sheet.created_npc" if sheet.npc else "sheet.created", name=sheet.name)
    if sheet.npc:
        return join([text, first_fight(ctx, sheet)], " ")
    return join([text, ctx.words.say("sheet.readable") if ctx.is_gm else None], " ")


def first_fight(ctx: Context, npc: Portable) -> Markup:
    """A command to try, with the sheet's own initiative if it has one."""
    by = npc.traits.exact("iniciativa") or npc.traits.exact("initiative") or "1d20"
    return ctx.words.say("sheet.try_fight", by=by.lower(), name=npc.name)


def first_roll(ctx: Context, sheet: Portable) -> Markup | None:
    """A command to try, with one of the sheet's own traits."""
    skills = sorted(sheet.traits, key=lambda trait: trait.link is None)
    if sheet.npc or not skills:
        return None
    return ctx.words.say(f"sheet.try_{ctx.table.system or 'any'}", trait=skills[0].name.lower())
