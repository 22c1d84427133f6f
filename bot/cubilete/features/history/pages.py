"""`/history list`, by player, by character and by words of the reason."""

import re
from dataclasses import replace
from itertools import islice
from typing import Any

from cubilete.features.history import cards, routes
from cubilete.framework import questions
from cubilete.framework.context import Context, Job
from cubilete.language.text import fold
from cubilete.model.reply import Button, Reply, whisper
from cubilete.model.tables import Person
from cubilete.model.views import RollView
from cubilete.play import characters
from cubilete.store import calls as stored
from cubilete.store import rolls

_PAGE = 10


async def list_(
    job: Job, player: Person | None = None, character: str = "", reason: str = ""
) -> Reply:
    user_id = player.id if player else 0
    if not (character or reason):
        return await job.read(lambda ctx: _page(ctx, routes.Page(user_id, 0, 0)))
    # The words do not fit in a button's id, so they wait in a draft.
    draft_id = await job.write(lambda ctx: questions.keep(ctx, _search(ctx, character, reason)))
    return await job.read(lambda ctx: _page(ctx, routes.Page(user_id, 0, 0, draft_id)))


def _search(ctx: Context, character: str, reason: str) -> routes.Search:
    """A name that is no sheet's may still be in the history, as an NPC's or a former one."""
    names = characters.Cast(ctx).names
    if len(found := names.matching(character)) > 1:
        raise names.complaint(character, "error.unknown_character", ambiguous=True)
    return routes.Search(
        reason, found[0].name if found else character, found[0].id if found else None
    )


def turn_page(ctx: Context, to: routes.Page) -> Reply:
    return replace(_page(ctx, to), replaces=True)


def _matches(search: routes.Search, row: rolls.Outline) -> bool:
    if not all(word in fold(row.reason) for word in fold(search.reason).split()):
        return False
    if not search.character or (search.sheet and row.sheet_id == search.sheet):
        return True
    name, wanted = fold(row.character or ""), fold(search.character)
    if search.sheet is None:
        return name.startswith(wanted)
    return re.fullmatch(rf"{re.escape(wanted)}( \d+)?", name) is not None  # or one of its group


def _found(ctx: Context, at: routes.Page) -> list[RollView]:
    key: dict[str, Any] = {
        "before": at.before or None,
        "after": at.after or None,
        "user_id": at.user or None,
    }
    if not at.search:
        return rolls.page(ctx.db, ctx.channel, ctx.viewer, _PAGE + 1, **key)
    search = questions.recall(ctx, routes.Search, at.search)
    rows = rolls.outlines(ctx.db, ctx.channel, ctx.viewer, **key)
    numbers = [
        row.number for row in islice((row for row in rows if _matches(search, row)), _PAGE + 1)
    ]
    return sorted(
        rolls.get(ctx.db, ctx.channel, ctx.viewer, numbers),
        key=lambda roll: numbers.index(roll.number),
    )


def _page(ctx: Context, at: routes.Page) -> Reply:
    words, found = ctx.words, _found(ctx, at)
    if not found:
        return whisper(words.say("history.no_match" if at.search else "history.empty"))
    more = len(found) > _PAGE
    shown = sorted(found[:_PAGE], key=lambda roll: -roll.number)
    has_newer, has_older = (more, True) if at.after else (bool(at.before), more)
    buttons = []
    if has_newer:
        buttons.append(
            Button(words.plain("button.newer"), replace(at, before=0, after=shown[0].number))
        )
    if has_older:
        buttons.append(
            Button(words.plain("button.older"), replace(at, before=shown[-1].number, after=0))
        )
    contests = stored.by_roll(ctx.db, ctx.channel, ctx.viewer, [roll.number for roll in shown])
    return cards.page(words, shown, contests, tuple(buttons))
