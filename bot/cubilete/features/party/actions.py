"""The party at a glance."""

from dataclasses import replace
from functools import partial

from cubilete.features.party import cards
from cubilete.language.text import fold, split_list
from cubilete.model.errors import UserError
from cubilete.model.reply import Choice, Reply
from cubilete.model.rolls import Attempt
from cubilete.model.routes import Draft, Route
from cubilete.play import answers, characters, parts, questions
from cubilete.play.attempts import hindered
from cubilete.play.completion import Others, in_list, plainly
from cubilete.play.context import Context, Job
from cubilete.play.standing import standings
from cubilete.sheet_data.sheet import Sheet
from cubilete.sheet_data.values import read_value
from cubilete.store import sheets, turns
from cubilete.systems import SYSTEMS

_ON_A_PAGE = 12
_MOST_SHOWN = 8


class Page(Route, name="party.page"):
    draft: int
    page: int


class Shown(Draft, kind="party.page"):
    show: str


async def party(job: Job, show: str = "") -> Reply:
    """The sheets, which may be hundreds, are loaded outside the write."""

    def page(draft_id: int, ctx: Context) -> Reply:
        return _page(ctx, _group(ctx), show, Page(draft_id, 0))

    reply = await job.read(partial(page, 0))
    if not (show and reply.buttons):
        return reply
    draft_id = await job.write(lambda ctx: questions.keep(ctx, Shown(show)))
    return await job.read(partial(page, draft_id))


def turn_page(ctx: Context, to: Page) -> Reply:
    show = questions.recall(ctx, Shown, to.draft).show if to.draft else ""
    return replace(_page(ctx, _group(ctx), show, to), replaces=True)


def _group(ctx: Context) -> list[Sheet]:
    group = characters.party(ctx)
    if ctx.is_gm:
        fighting = {
            t.sheet_id
            for order in turns.at(ctx.db, ctx.table.id)
            for t in order.turns
            if t.sheet_id and not t.user_id
        }
        group += sorted(
            sheets.several(ctx.db, ctx.table.id, fighting).values(), key=lambda sheet: sheet.id
        )
    if not group:
        raise UserError("party.empty")
    return group


def _page(ctx: Context, group: list[Sheet], show: str, at: Page) -> Reply:
    shown, paging, footer = parts.paged(
        ctx.words, group, at.page, _ON_A_PAGE, partial(Page, at.draft)
    )
    asked = list(filter(None, split_list(show)))
    if len(asked) > _MOST_SHOWN:
        raise UserError("party.too_many", limit=_MOST_SHOWN)
    for typed in asked:
        _check(ctx, group, typed)
    seen = standings(ctx, shown, ctx.viewer)
    members = [
        (seen[sheet.id], [(typed, _read(ctx, sheet, typed)) for typed in asked]) for sheet in shown
    ]
    return replace(cards.party(ctx.words, members, footer), buttons=paging)


def _read(ctx: Context, sheet: Sheet, typed: str) -> Attempt | None:
    system = SYSTEMS[ctx.table.system or "sombra"]
    value = answers.read_asked(ctx, system, typed, sheet)
    return hindered(Attempt(system.name, value), sheet) if value else None


def _check(ctx: Context, group: list[Sheet], typed: str) -> None:
    """Some may lack a value. If all do, it is a mistake, which reading it again explains."""
    if not any(_read(ctx, sheet, typed) for sheet in group[: 2 * _ON_A_PAGE]):
        read_value(typed, characters.scope(ctx, group[0], npcs=False))


def complete(ctx: Context, typed: str, _: Others) -> list[Choice]:
    *done, last = split_list(typed)
    names = {
        fold(t.name): t.name for sheet in characters.party(ctx)[:_ON_A_PAGE] for t in sheet.traits
    }
    return in_list(done, (choice.value for choice in plainly(list(names.values()), last)))
