"""Questions that wait in the database for one answer, from the person who was asked."""

from dataclasses import replace
from typing import Any

from cubilete.language.i18n import Words
from cubilete.language.markup import Markup
from cubilete.model.errors import UserError
from cubilete.model.reply import Button, Reply, route, token
from cubilete.play.context import Context
from cubilete.store import drafts
from cubilete.store.drafts import Draft
from cubilete.systems import TABLE_SYSTEMS


def keep(ctx: Context, kind: str, **content: object) -> int:
    return drafts.add(ctx.db, ctx.place, Draft(kind, ctx.me.id, content), ctx.now)


def recall(ctx: Context, kind: str | None, draft_id: int, *, or_gm: bool = False) -> dict[str, Any]:
    draft = drafts.get(ctx.db, ctx.channel, draft_id)
    if draft is None or kind not in (None, draft.kind):
        raise UserError("error.already_answered")
    if draft.user_id != ctx.me.id and not (or_gm and ctx.is_gm):
        raise UserError("error.not_for_you")
    return draft.content


def take(ctx: Context, kind: str | None, draft_id: int, *, or_gm: bool = False) -> dict[str, Any]:
    content = recall(ctx, kind, draft_id, or_gm=or_gm)
    drafts.remove(ctx.db, draft_id)
    return content


def confirm(ctx: Context, kind: str, question: Markup, yes: str, **content: object) -> Reply:
    """Ask before something that cannot be undone. `kind` is the route that does it."""
    draft_id = keep(ctx, kind, **content)
    buttons = (
        Button(ctx.words.plain(yes), route(kind, draft_id), dangerous=True),
        Button(ctx.words.plain("button.cancel"), route("dismiss", draft_id)),
    )
    return Reply(question, buttons=buttons, private=True)


def answered(reply: Reply) -> Reply:
    """A private reply that takes the question's place."""
    return replace(reply, replaces=True, private=True)


def dismiss(ctx: Context, draft_id: int) -> Reply:
    take(ctx, None, draft_id)
    return answered(Reply(ctx.words.say("question.dismissed")))


def which_system(words: Words, name: str, *arguments: int) -> Reply:
    buttons = tuple(
        Button(
            words.plain(f"system.{system}"), route(name, *arguments, token(system)), primary=True
        )
        for system in TABLE_SYSTEMS
    )
    return Reply(words.say("question.system"), buttons=buttons, private=True)


def system_for(pressed: int) -> str | None:
    return next((system for system in TABLE_SYSTEMS if token(system) == pressed), None)
