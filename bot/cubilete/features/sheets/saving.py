"""Storing sheets: what typed, pasted and imported ones share."""

from collections.abc import Sequence

from cubilete.features.sheets import reports
from cubilete.language.markup import Markup, join
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.model.reply import Reply
from cubilete.play.context import Context
from cubilete.sheet_data.lines import Line
from cubilete.sheet_data.sheet import Portable
from cubilete.store import sheets


def check_may_create(ctx: Context, *, npc: bool, count: int = 1) -> None:
    if npc and not ctx.is_gm:
        raise UserError("sheet.npc_gm_only" if ctx.gms else "sheet.npc_needs_gm")
    if count and len(sheets.listing(ctx.db, ctx.table.id)) + count > limits.SHEETS:
        raise UserError("error.too_many_sheets", limit=limits.SHEETS)


def rewrite(ctx: Context, sheet_id: int, sheet: Portable) -> None:
    sheets.rewrite(
        ctx.db, sheet_id, traits=sheet.traits, weapons=sheet.weapons, saved_rolls=sheet.saved_rolls
    )


def add(ctx: Context, sheet: Portable) -> None:
    assert sheet.name
    made = sheets.add(ctx.db, ctx.table, sheet.name, None if sheet.npc else ctx.me, sheet.traits)
    if sheet.weapons or sheet.saved_rolls:
        rewrite(ctx, made.id, sheet)
    if not sheet.npc:
        sheets.activate(ctx.db, ctx.table.id, ctx.me.id, made.id)
    replace_counters(ctx, made.id, sheet)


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


def save_new(ctx: Context, sheet: Portable, skipped: Sequence[Line]) -> Reply:
    add(ctx, sheet)
    words = ctx.words
    headline = created(ctx, sheet)
    return reports.report(
        words, headline, reports.whole(words, [sheet]), skipped, first_roll(ctx, sheet)
    )


def created(ctx: Context, sheet: Portable) -> Markup:
    """A GM who may have meant an NPC is told that this is not one."""
    text = ctx.words.say("sheet.created_npc" if sheet.npc else "sheet.created", name=sheet.name)
    return join(
        [text, ctx.words.say("sheet.readable") if ctx.is_gm and not sheet.npc else None], " "
    )


def first_roll(ctx: Context, sheet: Portable) -> Markup | None:
    """A command to try, with one of the sheet's own traits."""
    skills = sorted(sheet.traits, key=lambda trait: trait.link is None)
    if sheet.npc or not skills:
        return None
    return ctx.words.say(f"sheet.try_{ctx.table.system or 'any'}", trait=skills[0].name.lower())
