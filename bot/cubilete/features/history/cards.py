"""A page of the history."""

from collections.abc import Mapping, Sequence

from cubilete.features.rolls.cards import summary
from cubilete.language.i18n import Words
from cubilete.language.markup import Markup, bold, join
from cubilete.language.text import shorten
from cubilete.model.reply import Button, Card, Reply
from cubilete.model.views import ContestView, RollView
from cubilete.play import parts


def contest_note(words: Words, roll: RollView, contest: ContestView) -> Markup:
    return words.say(f"history.{contest.result_of(roll.number)}", number=contest.number)


def page(
    words: Words,
    rolls: Sequence[RollView],
    contests: Mapping[int, list[ContestView]],
    buttons: tuple[Button, ...],
) -> Reply:
    body = parts.lines(*(_entry(words, roll, contests[roll.number]) for roll in rolls))
    card = Card(
        words.say("history.title"), body, words.plain("history.hint", number=rolls[0].number)
    )
    text = words.say(
        "history.span", newest=rolls[0].number, oldest=rolls[-1].number, count=len(rolls)
    )
    return Reply(text, card, buttons, private=True)


def _entry(words: Words, roll: RollView, contests: list[ContestView]) -> Markup:
    name, what, result = summary(words, roll)
    notes: list[str | None] = [contest_note(words, roll, contest) for contest in contests[:2]]
    if roll.adjustments and (before := roll.adjustments[-1]).outcome:
        grade = parts.grade(words, roll.attempt.system, before.outcome)
        who = before.by_name or words.plain("who.someone")
        notes.append(words.say("history.was", grade=grade, who=who))
    if roll.repeat_of:
        notes.append(words.say("roll.repeat", number=roll.repeat_of))
    if roll.hidden:
        notes.append(words.say(f"visibility.{roll.visibility}"))
    reason = "" if contests else shorten(roll.reason, 30)  # or the entry wraps to three lines
    head = Markup(f"`#{roll.number}` {result}")
    return join([head, bold(name), what, *notes, parts.quoted(words, reason)])
