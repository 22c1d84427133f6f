"""`/table`: settings, GMs, what is waiting, and starting over."""

from dataclasses import replace

from cubilete.features.attacks import resolution, turn_message
from cubilete.features.contests import actions as contests
from cubilete.features.contests import lifecycle
from cubilete.features.requests import actions as requests
from cubilete.features.tables import cards, routes
from cubilete.framework import questions
from cubilete.framework.context import Context, Job
from cubilete.language.i18n import Words
from cubilete.language.markup import Markup, join
from cubilete.model import views
from cubilete.model.calls import Contest
from cubilete.model.errors import UserError
from cubilete.model.reply import Card, Reply, whisper
from cubilete.model.tables import ANYONE, Person, Place, Table
from cubilete.model.views import ContestView, RequestView, RollView
from cubilete.play import calls, characters, parts
from cubilete.store import drafts, erasure, rolls, sheets, tables
from cubilete_rules.sombra import Tiebreak


def show(ctx: Context) -> Reply:
    return Reply(ctx.words.say("table.here"), _settings(ctx), private=True)


def _settings(ctx: Context) -> Card:
    count = len(characters.known(ctx, npcs=False))
    return cards.settings(
        ctx.words,
        ctx.table,
        ctx.place,
        ctx.gms.values(),
        count,
        tables.joined(ctx.db, ctx.table.id),
    )


def set_(
    ctx: Context,
    system: str = "",
    language: str = "",
    tiebreak: str = "",
    separate: bool | None = None,
) -> Reply:
    if not (ctx.directs or ctx.caller.manages):
        raise UserError("table.may_not_set")
    if not (system or language or tiebreak) and separate is None:
        raise UserError("table.nothing_to_set")
    table = ctx.table if separate is None else _separated(ctx) if separate else _rejoined(ctx)
    table = replace(
        table,
        system=system or table.system,
        language=None if language == "auto" else language or table.language,
        tiebreak=Tiebreak(tiebreak or table.tiebreak),
    )
    tables.save(ctx.db, table)
    after = Context(ctx.caller, ctx.db, ctx.die, ctx.now, ctx.answers)
    hint = _next_step(after) if system and after.is_gm else None
    return Reply(
        parts.lines(after.words.say("table.changed", who=ctx.me.name), hint), _settings(after)
    )


def _next_step(ctx: Context) -> Markup | None:
    """Leads a new GM towards a first fight. It is public, so it cannot depend on the NPCs."""
    if ctx.table.system is None:
        return ctx.words.say("table.next_system")
    return None if characters.known(ctx, npcs=False) else ctx.words.say("table.next_sheets")


def _separated(ctx: Context) -> Table:
    if ctx.place.parent_id is None:
        raise UserError("table.not_a_thread")
    if ctx.table.id == ctx.channel:
        return ctx.table
    table = replace(ctx.table, id=ctx.channel)
    for user_id, name in ctx.gms.items():
        tables.add_gm(ctx.db, table, Person(user_id, name))
    return table


def _rejoined(ctx: Context) -> Table:
    if ctx.table.id != ctx.channel or ctx.place.parent_id is None:
        return ctx.table
    if sheets.listing(ctx.db, ctx.table.id):
        raise UserError("table.has_sheets")
    if not (ctx.is_gm or ctx.caller.manages or is_free_to_take(ctx)):
        raise UserError("table.may_not_rejoin")  # its secrets would pass to the channel's GMs
    parent = tables.find(ctx.db, Place(ctx.place.root_id, None, ctx.place.guild_id))
    its_gms = tables.gms_of(ctx.db, parent.id)
    if its_gms and ctx.me.id not in its_gms and not ctx.caller.manages:
        raise UserError("table.may_not_rejoin")
    tables.remove(ctx.db, ctx.table.id)
    return parent


def gm(ctx: Context, user: Person, remove: bool = False) -> Reply:
    if not (ctx.is_gm or ctx.caller.manages):
        if ctx.gms:
            raise UserError("table.may_not_name_gm")
        if not is_free_to_take(ctx):
            raise UserError("table.not_free")
    if user.bot:
        raise UserError("error.bot")
    if remove != (user.id in ctx.gms):
        raise UserError("table.not_gm" if remove else "table.already_gm", name=user.name)
    if remove:
        tables.remove_gm(ctx.db, ctx.table.id, user.id)
    else:
        tables.add_gm(ctx.db, ctx.table, user)
    key = ("table.gm_removed" if remove else "table.gm_added") + ("_self" * (user.id == ctx.me.id))
    hint = None if remove else _next_step(ctx)
    return Reply(parts.lines(ctx.words.say(key, who=ctx.me.name, name=user.name), hint))


def is_free_to_take(ctx: Context) -> bool:
    """A GM gains power over everything here, so nothing here may be someone else's."""
    owners = {sheet.owner_id for sheet in sheets.listing(ctx.db, ctx.table.id)}
    return owners <= {ctx.me.id} and True


def pending(ctx: Context, page: int = 0) -> Reply:
    waiting: list[ContestView | RequestView | RollView] = [
        views.of_contest(call, ANYONE)
        if isinstance(call, Contest)
        else views.of_request(call, ANYONE)
        for call in calls.open_calls(ctx)
    ]
    waiting += rolls.waiting(ctx.db, ctx.channel, ANYONE)
    if waiting:
        return cards.pending(ctx.words, waiting, ctx.place, page)
    return whisper(ctx.words.say("table.nothing_pending"))


def turn_pending(ctx: Context, to: routes.PendingPage) -> Reply:
    return replace(pending(ctx, to.page), replaces=True)


def repost(ctx: Context, _: routes.Repost, chosen: str) -> Reply:
    """A fresh card, for when the first is buried, deleted or was never delivered."""
    kind, number = chosen.split()[0], int(chosen.split()[1])
    if kind == "hit":
        return turn_message.record(ctx, number)
    if kind == "contest" and (contest := lifecycle.load_open(ctx, number)).strike:
        return resolution.waiting_card(ctx, contest)
    fresh_card = contests.fresh_card if kind == "contest" else requests.fresh_card
    return replace(fresh_card(ctx, number), pings=())


def _check_may_reset(ctx: Context) -> None:
    if not (ctx.is_gm or (not ctx.gms and (ctx.caller.manages or _is_own_chat(ctx)))):
        raise UserError("error.gm_only")


def _is_own_chat(ctx: Context) -> bool:
    return ctx.place.guild_id is None and is_free_to_take(ctx)


def reset(ctx: Context) -> Reply:
    _check_may_reset(ctx)
    joined = len(tables.joined(ctx.db, ctx.table.id))
    question = join(
        [
            ctx.words.say("table.reset_question"),
            ctx.words.say("table.reset_joined", count=joined + 1) if joined else None,
        ],
        " ",
    )
    return questions.confirm(
        ctx, routes.Resetting(ctx.table.id), routes.Reset, question, "button.delete_all"
    )


async def confirm_reset(job: Job, to: routes.Reset) -> Reply:
    """The question is the last thing to go, so its button resumes a reset that was cut short."""

    def checked(ctx: Context) -> tuple[int, Words]:
        if questions.recall(ctx, routes.Resetting, to.draft).table != ctx.table.id:
            raise UserError("error.gone")
        _check_may_reset(ctx)
        return ctx.table.id, ctx.words

    store, place, more = job.services.store, job.caller.place, True
    async with job.heavy(in_steps=True):
        table_id, words = await job.read(checked)
        within = place.root_id if table_id == place.channel_id else table_id
        while more:
            async with job.step():
                more = await store.write(
                    lambda db: erasure.reset_table(db, table_id, to.draft), within=within
                )
        await store.scrub()
        await store.write(lambda db: drafts.remove(db, to.draft), within=within)
    announcement = Reply(words.say("table.was_reset", who=job.caller.person.name))
    return questions.answered(Reply(words.say("question.done"))).followed_by(announcement)
