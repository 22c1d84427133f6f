"""The card of one roll, or of several from one command."""

from collections.abc import Sequence

from cubilete.features.rolls import routes
from cubilete.language.i18n import Words
from cubilete.language.markup import Markup, escape, join
from cubilete.language.text import shorten, signed
from cubilete.model.reply import Button, Card, Reply, Tone
from cubilete.model.rolls import DICE, Adjustment, Roll
from cubilete.play import parts
from cubilete.play.parts import lines


def verdict(words: Words, roll: Roll, *, marked: bool = False) -> Markup:
    """The grade; for ordinary dice and D# contests, which may have none, the total."""
    shown: list[str] = []
    if roll.outcome:
        word = parts.marked_grade if marked else parts.grade
        shown.append(word(words, roll.attempt.system, roll.outcome))
    if roll.total is not None and (roll.attempt.system == DICE or not roll.outcome):
        shown.append(signed(roll.total))
    text = join(shown) or words.say("roll.hidden_total")
    return join(["🎲", text], " ") if marked and not roll.outcome else text


def result(
    words: Words, rolls: Sequence[Roll], *notes: str | None, buttons: tuple[Button, ...] = ()
) -> Reply:
    first = rolls[0]
    if len(rolls) == 1:
        title, summary = verdict(words, first, marked=True), verdict(words, first)
        dice, tone = [parts.dice_line(words, first)], parts.tone(first.outcome)
    else:
        summary = _summary(words, rolls)
        title, tone = join(["🎲", summary], " "), Tone.NEUTRAL
        dice = [_compact(words, roll) for roll in rolls]
    body = lines(
        join([parts.byline(words, first), parts.quoted(words, first.reason)]),
        parts.value_line(words, first.attempt),
        *dice,
        parts.modifier_line(words, first.attempt.modifier),
        parts.range_note(words, first.attempt),
        *(_adjusted(words, first, earlier) for earlier in first.adjustments if not rolls[1:]),
        *notes,
    )
    text = join([parts.name_of(words, first), summary])
    return Reply(text, Card(title, body, _footer(words, rolls), tone), buttons)


def _summary(words: Words, rolls: Sequence[Roll]) -> Markup:
    if all(roll.outcome for roll in rolls):
        made = sum(bool(roll.outcome and roll.outcome.succeeded) for roll in rolls)
        return words.say("roll.successes", count=made, rolls=len(rolls))
    totals = [parts.SYMBOLS[r.outcome] if r.outcome else r.total for r in rolls]
    if None in totals:
        return words.say("roll.hidden_total")
    return escape(", ".join(t if isinstance(t, str) else signed(t or 0) for t in totals))


def _compact(words: Words, roll: Roll) -> Markup:
    head = verdict(words, roll, marked=roll.outcome is not None)
    adjusted = words.say("history.adjusted") if roll.adjustments else None
    return join([head, parts.dice_line(words, roll, margin=False), adjusted])


def _adjusted(words: Words, roll: Roll, earlier: Adjustment) -> Markup:
    before = earlier.attempt
    if before.difficulty:
        setting = parts.difficulty_text(words, before.difficulty)
    elif before.modifier:
        total = before.modifier.total
        setting = words.say(
            "adjust.modifier", mod="🔒" if total is None else signed(total, plus=True)
        )
    else:
        setting = words.say("adjust.no_modifier")
    assert earlier.outcome, "only graded rolls are adjusted"
    return words.say(
        "adjust.before",
        who=earlier.by_name or words.plain("who.someone"),
        grade=parts.grade(words, roll.attempt.system, earlier.outcome),
        setting=setting,
    )


def _numbers(rolls: Sequence[Roll]) -> str:
    return f"#{rolls[0].number}" + (f"–{rolls[-1].number}" if len(rolls) > 1 else "")


def _footer(words: Words, rolls: Sequence[Roll]) -> str:
    first, notes = rolls[0], [_numbers(rolls)]
    if first.chance is not None:
        notes.append(words.plain("roll.chance", percent=words.percent(first.chance)))
    if first.repeat_of:
        notes.append(words.plain("roll.repeat", number=first.repeat_of))
    if first.hidden:
        notes.append(words.plain(f"visibility.{first.visibility}"))
    elif first.revealed_from:
        notes.append(words.plain("visibility.revealed"))
    return " · ".join(notes)


def again_button(words: Words, first: Roll) -> Button:
    return Button(words.plain("button.again"), routes.Again(first.number))


def reveal_button(words: Words, rolls: Sequence[Roll]) -> Button:
    return Button(words.plain("button.reveal"), routes.Reveal(rolls[0].number, len(rolls)))


def hidden_notice(words: Words, rolls: Sequence[Roll]) -> Reply:
    """All that the channel learns of a hidden roll. Nothing in it may depend on the dice."""
    first = rolls[0]
    text = words.say(
        f"roll.{first.visibility}_notice", who=parts.name_of(words, first), number=_numbers(rolls)
    )
    see = Button(words.plain("button.see"), routes.See(first.number, len(rolls)))
    return Reply(text, buttons=(see,))


def summary(words: Words, roll: Roll) -> list[str]:
    """Who, what and how it went, as short pieces."""
    value = roll.attempt.value
    what = value.label or ("🔒" if value.total is None else signed(value.total))
    return [parts.name_of(words, roll), shorten(what, 30), verdict(words, roll, marked=True)]
