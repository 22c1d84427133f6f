"""A request's one card, which fills in as answers arrive."""

from collections.abc import Sequence

from cubilete.features.requests import routes
from cubilete.features.rolls.cards import verdict
from cubilete.language.i18n import Words
from cubilete.language.markup import Markup, bold, escape, join, mention
from cubilete.model.calls import Request, Seat, State
from cubilete.model.reply import Button, Card, Choice, Menu, Reply, Tone
from cubilete.model.rolls import Roll
from cubilete.model.tables import Viewer
from cubilete.play import parts


def subject(words: Words, request: Request, *, details: bool) -> Markup:
    """What is asked for. A hidden request shows a trait's name, but no numbers."""
    if not details and any(map(str.isdigit, request.asked)):
        return words.say("request.a_roll")
    return words.say("request.roll_of", value=request.asked)


def card(
    words: Words, request: Request, rolls: Sequence[Roll], viewer: Viewer, *, details: bool
) -> Card:
    """`rolls` are the answers that the viewer may see."""
    by_number = {roll.number: roll for roll in rolls}
    difficulty, modifier = (
        (amount if viewer.is_gm else amount.masked()) if amount and details else None
        for amount in (request.difficulty, request.modifier)
    )
    terms = parts.lines(
        parts.quoted(words, request.reason) if details else None,
        words.say("request.against", dc=parts.difficulty_text(words, difficulty))
        if difficulty
        else None,
        parts.modifier_line(words, modifier),
    )
    answers = (
        _answer(words, seat, by_number.get(seat.roll or 0)) for seat in request.seats if seat.roll
    )
    missing = [_name(seat) for seat in request.missing]
    key = "request.missing" if request.state is State.OPEN else "request.did_not_roll"
    status = words.say(key, who=missing, count=len(missing)) if missing else None
    body = parts.paragraphs(terms, parts.lines(*answers), status) or words.say("request.anyone")
    footer = [words.plain("request.number", number=request.number)]
    footer.append(words.plain(f"request.{request.state}"))
    if request.hidden:
        footer.append(words.plain(f"visibility.{request.visibility}"))
    title = join(["📣", subject(words, request, details=details)], " ")
    tone = Tone.WAITING if request.state is State.OPEN else Tone.NEUTRAL
    return Card(title, body, " · ".join(footer), tone)


def _name(seat: Seat) -> Markup:
    return escape(seat.name) if seat.name else mention(seat.user_id)


def _answer(words: Words, seat: Seat, roll: Roll | None) -> Markup:
    if roll is None:
        by_gm = words.say("who.by_gm") if seat.by_gm else None
        return join([words.say("request.rolled_hidden", who=bold(_name(seat))), by_gm], " ")
    value = parts.amount_text(roll.attempt.value)
    head = join([verdict(words, roll, marked=True), parts.byline(words, roll), value])
    return parts.lines(head, join([Markup(f"`#{roll.number}`"), parts.dice_line(words, roll)], " "))


def public(words: Words, request: Request, rolls: Sequence[Roll], viewer: Viewer) -> Reply:
    number, details = request.number, not request.hidden
    buttons, menus = [], []
    if request.takes_answers:
        roll = routes.Tap(number)
        buttons.append(
            Button(words.plain("button.roll"), roll, primary=request.state is State.OPEN)
        )
        buttons.append(Button(words.plain("button.close"), routes.Close(number)))
    if request.hidden or any(a and a.secret for a in (request.difficulty, request.modifier)):
        label = words.plain("button.see" if request.hidden else "button.gm_view")
        buttons.append(Button(label, routes.See(number)))
    missing = request.missing if request.state is State.OPEN else []
    if missing and request.gm_sees:
        choices = tuple(
            Choice(seat.name or str(seat.user_id), str(seat.user_id)) for seat in missing
        )
        menus.append(Menu(words.plain("request.for_absent"), routes.ForAbsent(number), choices))
    pings = tuple(seat.user_id for seat in missing)
    text = join([subject(words, request, details=details), join(map(mention, pings), " ")])
    shown = card(words, request, rolls, viewer, details=details)
    return Reply(text, shown, tuple(buttons), tuple(menus), pings=pings)
