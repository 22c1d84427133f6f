"""`/table show` and `/table set`."""

from collections.abc import Mapping
from dataclasses import replace

from cubilete.features.tables import cards, consent, routes
from cubilete.framework.context import Context
from cubilete.model.errors import UserError
from cubilete.model.reply import Card, Reply
from cubilete.model.tables import Person, Place, Table
from cubilete.play import characters, parts
from cubilete.store import sheets, tables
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
    ctx.require_settings()
    typed = {"system": system, "language": language, "tiebreak": tiebreak}
    settings = {name: value for name, value in typed.items() if value}
    if not settings and separate is None:
        raise UserError("table.nothing_to_set")
    if separate and ctx.place.parent_id is None:
        raise UserError("table.not_a_thread")
    takes_it = separate and ctx.table.id != ctx.channel and not (ctx.is_gm or ctx.manages)
    if takes_it and (present := consent.rollers(ctx, [ctx.channel])):
        consent.require_in_sight(ctx, present)
        motion = routes.Motion(ctx.me, ctx.table.id, settings=tuple(settings.items()))
        return consent.ask(ctx, motion, consent.everyone(present))
    table = ctx.table if separate is None else separated(ctx) if separate else _rejoined(ctx)
    return changed(ctx, table, settings)


def changed(ctx: Context, table: Table, settings: Mapping[str, str]) -> Reply:
    language = settings.get("language", table.language)
    table = replace(
        table,
        system=settings.get("system", table.system),
        language=None if language == "auto" else language,
        tiebreak=Tiebreak(settings.get("tiebreak", table.tiebreak)),
    )
    tables.save(ctx.db, table)
    after = ctx.afresh()
    reply = Reply(after.words.say("table.changed", who=ctx.me.name), _settings(after))
    return with_next_step(after, reply) if "system" in settings and after.is_gm else reply


def with_next_step(ctx: Context, reply: Reply) -> Reply:
    """Leads a new GM towards a first fight. It is public, so it cannot depend on the NPCs."""
    if ctx.table.system and characters.known(ctx, npcs=False):
        return reply
    hint = ctx.words.say("table.next_sheets" if ctx.table.system else "table.next_system")
    return replace(reply, text=parts.lines(reply.text, hint))


def separated(ctx: Context) -> Table:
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
    if not (ctx.is_gm or ctx.manages or consent.is_free_to_take(ctx)):
        raise UserError("table.may_not_rejoin")  # its secrets would pass to the channel's GMs
    parent = tables.find(ctx.db, Place(ctx.place.root_id, None, ctx.place.guild_id))
    its_gms = tables.gms_of(ctx.db, parent.id)
    if its_gms and ctx.me.id not in its_gms and not ctx.manages:
        raise UserError("table.may_not_rejoin")
    tables.remove(ctx.db, ctx.table.id)
    return parent
