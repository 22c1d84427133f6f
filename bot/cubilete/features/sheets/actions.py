"""Listing sheets, and what happens to a sheet as a whole."""

from dataclasses import replace

from cubilete.features.sheets import cards, routes, storage
from cubilete.framework import questions
from cubilete.framework.context import Context
from cubilete.language.markup import Markup, join
from cubilete.language.text import fold
from cubilete.model.errors import UserError
from cubilete.model.reply import Reply, whisper
from cubilete.model.tables import Person
from cubilete.play import characters
from cubilete.sheet_data.names import checked_name
from cubilete.sheet_data.sheet import Listing, Sheet
from cubilete.store import sheets


def namesake(listed: list[Listing], name: str, *, npc: bool) -> Listing | None:
    """The sheet that stands in the way of this name. An NPC never stands in a player's."""
    same = [sheet for sheet in listed if fold(sheet.name) == fold(name) and (npc or sheet.owner_id)]
    return min(same, key=lambda sheet: sheet.owner_id is not None, default=None)


def check_name_is_free(ctx: Context, name: str, *, npc: bool, but: int | None = None) -> None:
    listed = [sheet for sheet in sheets.listing(ctx.db, ctx.table.id) if sheet.id != but]
    if other := namesake(listed, name, npc=npc):
        raise UserError("sheet.name_taken", name=other.name)


def noted(ctx: Context, sheet: Sheet, reply: Reply) -> Reply:
    """A change is answered in private, but the table is told when a GM changes a player's sheet."""
    if not characters.someone_elses(ctx, sheet):
        return reply
    note = ctx.words.say("sheet.changed_by_gm", gm=ctx.me.name, name=sheet.name)
    return reply.followed_by(Reply(note))


def list_(ctx: Context, page: int = 0) -> Reply:
    listed = characters.known(ctx)
    if not listed:
        return whisper(ctx.words.say("sheet.none"))
    listed.sort(key=lambda s: (s.owner_id != ctx.me.id, s.owner_id is None, fold(s.name)))
    return cards.listing(ctx.words, listed, page)


def turn_list(ctx: Context, to: routes.ListPage) -> Reply:
    return replace(list_(ctx, to.page), replaces=True)


def use(ctx: Context, character: str) -> Reply:
    sheet = characters.changeable(ctx, character)
    if sheet.owner_id is None:
        raise UserError("sheet.npc_never_active", name=sheet.name)
    sheets.activate(ctx.db, ctx.table.id, sheet.owner_id, sheet.id)
    return noted(ctx, sheet, whisper(ctx.words.say("sheet.now_active", name=sheet.name)))


def rename(ctx: Context, name: str, character: str = "") -> Reply:
    sheet, name = characters.changeable(ctx, character), checked_name(name)
    check_name_is_free(ctx, name, npc=sheet.npc, but=sheet.id)
    sheets.rename(ctx.db, sheet.id, name)
    return noted(ctx, sheet, whisper(ctx.words.say("sheet.renamed", old=sheet.name, name=name)))


def give(ctx: Context, player: Person, character: str = "") -> Reply:
    sheet = characters.changeable(ctx, character)
    if player.bot:
        raise UserError("error.bot")
    if player.id == sheet.owner_id:
        raise UserError("sheet.already_theirs", name=sheet.name, owner=player.name)
    check_name_is_free(ctx, sheet.name, npc=False, but=sheet.id)
    if sheet.fight:
        raise UserError("sheet.only_in_fight", name=sheet.name)
    storage.check_may_create(ctx, npc=False, count=sheet.npc)
    sheets.give(ctx.db, sheet.id, player)
    if characters.active(ctx, player.id) is None:  # otherwise they keep playing whom they play
        sheets.activate(ctx.db, ctx.table.id, player.id, sheet.id)
    text = ctx.words.say("sheet.given", giver=ctx.me.name, name=sheet.name, owner=player.name)
    note = ctx.words.say("sheet.readable") if sheet.npc else _fall_back(ctx, sheet)
    return Reply(join([text, note], " "), private=sheet.npc)


def delete(ctx: Context, character: str = "") -> Reply:
    sheet = characters.changeable(ctx, character)
    question = ctx.words.say("sheet.delete_question", name=sheet.name)
    return questions.confirm(
        ctx, routes.Deletion(sheet.id), routes.Delete, question, "button.delete"
    )


def confirm_delete(ctx: Context, to: routes.Delete) -> Reply:
    sheet_id = questions.take(ctx, routes.Deletion, to.draft).sheet
    sheet = characters.controlled(ctx, characters.by_id(ctx, sheet_id))
    sheets.remove(ctx.db, sheet.id)
    text = join([ctx.words.say("sheet.deleted", name=sheet.name), _fall_back(ctx, sheet)], " ")
    return noted(ctx, sheet, questions.answered(Reply(text)))


def _fall_back(ctx: Context, lost: Sheet) -> Markup | None:
    """When someone loses their active sheet, their newest other one takes over."""
    others = [s for s in sheets.listing(ctx.db, ctx.table.id) if s.owner_id == lost.owner_id]
    if not (lost.active and lost.owner_id and others):
        return None
    sheets.activate(ctx.db, ctx.table.id, lost.owner_id, others[-1].id)
    return ctx.words.say("sheet.now_active", name=others[-1].name)
