"""`/request`: several players each answer once, and one card fills in."""

import re
from dataclasses import replace

from cubilete.features.contests.cards import value_form
from cubilete.features.requests import cards, routes
from cubilete.features.rolls.actions import in_private
from cubilete.language.markup import mention
from cubilete.language.text import clean, fold
from cubilete.model import limits
from cubilete.model.calls import Request, Seat, State
from cubilete.model.errors import UserError
from cubilete.model.reply import Answer, Button, Posted, Reply
from cubilete.model.rolls import Amount, Roll, Visibility
from cubilete.model.tables import ANYONE, Mentions, Person, Viewer
from cubilete.play import calls, characters
from cubilete.play.attempts import (
    checked_ask,
    chosen_system,
    chosen_visibility,
    make_attempt,
    read_asked,
    read_hurdle,
    read_own_value,
    thrown,
)
from cubilete.play.context import Context
from cubilete.sheet_data.names import Names
from cubilete.store import calls as stored
from cubilete.store import rolls, tables
from cubilete.systems import SYSTEMS

_MENTION = re.compile(r"<@!?([0-9]{1,19})>")
_EVERYONE = {"@everyone", "@here", "everyone", "all", "todos"}


def request(
    ctx: Context,
    value: str,
    who: Mentions | None = None,
    dc: str = "",
    mod: str = "",
    system: str = "",
    visibility: str = "",
    reason: str = "",
) -> Reply:
    ctx.require_director()
    named = _named(ctx, who) if who and fold(who.text) not in _EVERYONE else []
    people = named or characters.players(ctx)
    if len(people) > limits.REQUESTED_PLAYERS:
        raise UserError("request.too_many", limit=limits.REQUESTED_PLAYERS)
    rules = chosen_system(ctx, system)
    scope = characters.scope(ctx, characters.active(ctx))
    difficulty, modifier = read_hurdle(ctx, rules, scope, dc=dc, mod=mod)
    calls.check_room(ctx)
    made = Request(
        **calls.opening(ctx, "request", chosen_visibility(ctx, visibility)),
        system=rules.name,
        reason=reason,
        asked=checked_ask(ctx, rules, value, [person.id for person in people]),
        difficulty=difficulty,
        modifier=modifier,
        seats=tuple(Seat(person.id, person.name) for person in people),
        open_to_all=not named,
    )
    stored.add(ctx.db, made)
    secret = made.hidden or any(amount and amount.secret for amount in (difficulty, modifier))
    return calls.discreetly(ctx, fresh_card(ctx, made.number), secret=secret)


def fresh_card(ctx: Context, number: int) -> Reply:
    asking = calls.load(ctx, Request, number)
    card = cards.public(ctx.words, asking, _answers(ctx, asking, ANYONE), ANYONE)
    return replace(card, posted=Posted("request", number))


def _named(ctx: Context, who: Mentions) -> list[Person]:
    """The players mentioned, or named, or whose active characters are named."""
    if "<@&" in who.text:
        raise UserError("request.no_roles")
    known = {person.id: person for person in (*characters.players(ctx), *who.people)}
    people = {}
    for user_id in map(int, _MENTION.findall(who.text)):
        person = known.get(user_id, Person(user_id, ""))
        if person.bot or not 0 < user_id < 2**63:
            raise UserError("error.bot")
        sheet = characters.active(ctx, user_id)
        people[user_id] = replace(person, name=sheet.name) if sheet else person
    # A command that was copied and pasted has "@Ana" as plain text, not as a mention.
    active = [sheet for sheet in characters.known(ctx, npcs=False) if sheet.active]
    names = Names(dict.fromkeys((n, s) for s in active for n in (s.name, s.owner_name)))
    for name in re.split(r"[,;@]|\s(?:y|and)\s", _MENTION.sub(",", who.text)):
        if name.strip():
            listed = names.one(name.strip(), "error.unknown_character")
            assert listed.owner_id
            people[listed.owner_id] = Person(listed.owner_id, listed.name)
    return list(people.values())


def tap(ctx: Context, to: routes.Tap) -> Answer:
    return _answer_from_sheet(ctx, to.number, ctx.me.id)


def for_absent(ctx: Context, to: routes.ForAbsent, user_id: str) -> Answer:
    return _answer_from_sheet(ctx, to.number, int(user_id))


def _answer_from_sheet(ctx: Context, number: int, user_id: int) -> Answer:
    asking, seat = _seat_of(ctx, number, user_id)
    sheet = characters.active(ctx, user_id)
    if value := read_asked(ctx, SYSTEMS[asking.system], asking.asked, sheet):
        return _answer(ctx, asking, seat, value)
    to = routes.Typed(number, user_id)
    return value_form(ctx.words, to, asking.asked, with_modifier=False)


def typed(ctx: Context, to: routes.Typed, value: str) -> Reply:
    asking, seat = _seat_of(ctx, to.number, to.user)
    scope = characters.scope(ctx, characters.active(ctx, to.user))
    return _answer(ctx, asking, seat, read_own_value(SYSTEMS[asking.system], clean(value), scope))


def _seat_of(ctx: Context, number: int, user_id: int) -> tuple[Request, Seat]:
    asking = calls.load(ctx, Request, number)
    seat = next((seat for seat in asking.seats if seat.user_id == user_id), None)
    if user_id != ctx.me.id and not (ctx.is_gm and seat):
        raise UserError("error.gm_only")
    if seat and seat.roll:
        raise UserError("request.already_rolled")
    if not asking.takes_answers:
        raise UserError("request.is_closed")
    if seat is None and not asking.open_to_all:
        raise UserError("request.not_asked")
    if seat is None and len(asking.seats) >= limits.REQUESTED_PLAYERS:
        raise UserError("request.too_many", limit=limits.REQUESTED_PLAYERS)
    return asking, seat or Seat(user_id, ctx.me.name)


def _answer(ctx: Context, asking: Request, seat: Seat, value: Amount) -> Reply:
    roll = _roll(ctx, asking, seat, value)
    seats = {other.user_id: other for other in asking.seats}
    seats[seat.user_id] = Seat(
        seat.user_id, roll.character or roll.user_name, roll.number, roll.by_gm
    )
    updated = replace(asking, seats=tuple(seats.values()))
    completed = bool(asking.missing) and not updated.missing
    if completed:
        updated = replace(updated, state=State.DONE)
    stored.save(ctx.db, updated)
    reply = _card(ctx, updated)
    if roll.hidden and (seen := rolls.get(ctx.db, ctx.channel, ctx.viewer, [roll.number])):
        reply = reply.followed_by(in_private(ctx, seen))
    if completed and asking.opener_id and asking.opener_id != ctx.me.id:
        text = ctx.words.say(
            "request.complete", who=mention(asking.opener_id), number=asking.number
        )
        reply = reply.followed_by(Reply(text, pings=(asking.opener_id,)))
    return reply


def _roll(ctx: Context, asking: Request, seat: Seat, value: Amount) -> Roll:
    sheet, by_gm = characters.active(ctx, seat.user_id), seat.user_id != ctx.me.id
    attempt = make_attempt(SYSTEMS[asking.system], value, asking.difficulty, asking.modifier)
    roll = thrown(
        ctx,
        tables.take_numbers(ctx.db, ctx.place, "roll"),
        attempt,
        SYSTEMS[attempt.system].throw(attempt.stakes, ctx.die),
        sheet,
        asking.visibility,
        user_id=seat.user_id,
        user_name=(sheet.owner_name if sheet else seat.name) if by_gm else ctx.me.name,
        by_gm=by_gm,
        gm_sees=asking.gm_sees,
        reason=asking.reason,
        request=asking.number,
    )
    rolls.add(ctx.db, [roll])
    return roll


def _answers(ctx: Context, asking: Request, viewer: Viewer) -> list[Roll]:
    return rolls.get(ctx.db, ctx.channel, viewer, [seat.roll for seat in asking.seats if seat.roll])


def _card(ctx: Context, asking: Request) -> Reply:
    reply = cards.public(ctx.words, asking, _answers(ctx, asking, ANYONE), ANYONE)
    return replace(reply, replaces=True, pings=())


def close(ctx: Context, to: routes.Close) -> Reply:
    asking = calls.load(ctx, Request, to.number)
    if ctx.me.id != asking.opener_id and not ctx.is_gm:
        raise UserError("request.may_not_close")
    asking = replace(asking, state=State.CANCELLED)
    stored.save(ctx.db, asking)
    return _card(ctx, asking)


def see(ctx: Context, to: routes.See) -> Reply:
    asking, viewer = calls.load(ctx, Request, to.number), ctx.viewer
    seen = _answers(ctx, asking, viewer)
    if not (ctx.is_gm and asking.gm_sees):
        if own := [roll for roll in seen if roll.user_id == ctx.me.id]:
            return in_private(ctx, own)
        raise UserError("error.hidden")
    reveal = Button(ctx.words.plain("button.reveal"), routes.Reveal(to.number))
    return Reply(
        cards.subject(ctx.words, asking, details=True),
        cards.card(ctx.words, asking, seen, viewer, details=True),
        buttons=(reveal,) if asking.hidden else (),
        private=True,
    )


def reveal(ctx: Context, to: routes.Reveal) -> Reply:
    """Every answer so far, and those still to come."""
    asking = calls.load(ctx, Request, to.number)
    if not (ctx.is_gm and asking.gm_sees):
        raise UserError("error.may_not_reveal")
    if not asking.hidden:
        raise UserError("error.already_revealed")
    hidden = [roll.number for roll in _answers(ctx, asking, ctx.viewer) if roll.hidden]
    rolls.reveal(ctx.db, ctx.channel, hidden)
    asking = replace(asking, visibility=Visibility.PUBLIC)
    stored.save(ctx.db, asking)
    card = cards.card(ctx.words, asking, _answers(ctx, asking, ANYONE), ANYONE, details=True)
    return Reply(cards.subject(ctx.words, asking, details=True), card)
