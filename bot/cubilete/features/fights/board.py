"""The turn order."""

from cubilete.features.fights import routes
from cubilete.language.i18n import Words
from cubilete.language.markup import Markup, bold, join, mention
from cubilete.language.text import signed
from cubilete.model.reply import Button, Card, Reply, Tone
from cubilete.model.tables import Viewer
from cubilete.model.turns import Turn, TurnOrder
from cubilete.play import parts
from cubilete_rules import Outcome
from cubilete_rules.notation.errors import MAX_NUMBER

# A d#'s critical goes first and its fumble last, as in a contest.
PLACE_OF = {Outcome.CRITICAL: MAX_NUMBER + 1, Outcome.FUMBLE: -MAX_NUMBER - 1}


def order(words: Words, order: TurnOrder, viewer: Viewer, *notes: Markup, ping: bool) -> Reply:
    if not order.turns:
        return Reply(parts.lines(words.say("turns.nobody"), *notes))
    now = order.turns[order.current]
    entries = (_entry(order, turn, viewer) for turn in order.turns)
    title = words.say("turns.whose", name=now.name)
    text = join([title, words.say("turns.round", round=order.round)])
    pings = (now.user_id,) if ping and now.user_id else ()
    card = Card(
        title,
        parts.paragraphs(parts.lines(*entries), parts.lines(*notes)),
        words.plain("turns.round", round=order.round),
        Tone.WAITING,
    )
    button = Button(words.plain("button.next_turn"), routes.Next(order.step), primary=True)
    return Reply(join([*map(mention, pings), text], " "), card, (button,), pings=pings)


def _entry(order: TurnOrder, turn: Turn, viewer: Viewer) -> Markup:
    special = [parts.SYMBOLS[outcome] for outcome, place in PLACE_OF.items() if place == turn.value]
    value = special[0] if special else signed(turn.value)
    if turn.tie is not None:
        value += f" ({signed(turn.tie)})"
    shown = "🔒" if turn.secret and not viewer.is_gm else value
    current = turn is order.turns[order.current]
    return join([join(["▶️", bold(turn.name)] if current else ["▫️", turn.name], " "), shown])
