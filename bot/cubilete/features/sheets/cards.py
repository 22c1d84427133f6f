"""A sheet, the list of sheets, and the report of what was read."""

from collections.abc import Sequence

from cubilete.features.counters.cards import counter_line
from cubilete.language.i18n import Words
from cubilete.language.markup import Markup, bold, escape, join
from cubilete.language.text import shorten, signed
from cubilete.model.reply import Button, Card, Reply, Tone, route, token
from cubilete.play import parts
from cubilete.sheet_data.binding import Line
from cubilete.sheet_data.sheet import Counter, Listing, Portable, Sheet
from cubilete.sheet_data.traits import Trait, Traits

_TRAITS_ON_A_PAGE = 20
_SHEETS_ON_A_PAGE = 20


def trait_line(traits: Traits, trait: Trait) -> Markup:
    line = join([trait.name, bold(signed(traits.value(trait.name)))], " ")
    if trait.formula is not None:
        return join([line, f"= {trait.formula.replace('*', '×')}"], " ")
    return join([line, f"🔗 {trait.link}"], " ") if trait.link else line


def show(
    words: Words, sheet: Sheet, counters: Sequence[Counter], page: int, *, rollable: bool
) -> Reply:
    traits, paging, footer = parts.paged(
        words, list(sheet.traits), page, _TRAITS_ON_A_PAGE, "sheet.page", sheet.id
    )
    body = parts.paragraphs(
        parts.lines(*(trait_line(sheet.traits, trait) for trait in traits)),
        parts.lines(*(counter_line(counter, sheet.traits) for counter in counters)),
    )
    buttons = [Button(t.name, route("sheet.roll", sheet.id, token(t.name), 0)) for t in traits]
    hint = words.plain("sheet.tap_to_roll") if rollable and traits else ""
    card = Card(
        escape(sheet.name),
        body or words.say("sheet.empty"),
        " · ".join(filter(None, [hint, footer])),
    )
    text = join([sheet.name, _owner(words, sheet)])
    return Reply(text, card, (*buttons, *paging) if rollable else paging, private=True)


def _owner(words: Words, sheet: Sheet | Listing) -> Markup:
    if sheet.owner_id is None:
        return words.say("sheet.npc")
    return words.say("sheet.active_of" if sheet.active else "sheet.of", owner=sheet.owner_name)


def listing(words: Words, sheets: Sequence[Listing], page: int) -> Reply:
    shown, paging, footer = parts.paged(words, sheets, page, _SHEETS_ON_A_PAGE, "sheet.list")
    body = parts.lines(*(join([bold(sheet.name), _owner(words, sheet)]) for sheet in shown))
    text = words.say("sheet.count", count=len(sheets))
    return Reply(text, Card(words.say("sheet.list_title"), body, footer), paging, private=True)


def understood(words: Words, traits: Traits, changed: Sequence[Trait]) -> Markup:
    plain = {trait for trait in changed if trait.formula is None and not trait.link}
    return parts.lines(
        join(trait_line(traits, trait) for trait in changed if trait in plain),
        *(trait_line(traits, trait) for trait in changed if trait not in plain),
        words.say("sheet.link_note") if any(trait.link for trait in changed) else None,
    )


def whole(words: Words, sheets: Sequence[Portable]) -> Markup:
    """All that was read of one character, or of each in a roster."""
    return parts.paragraphs(
        *(
            parts.lines(
                bold(sheet.name or "") if len(sheets) > 1 else None,
                understood(words, sheet.traits, list(sheet.traits)),
                *(counter_line(counter, sheet.traits) for counter in sheet.counters or ()),
            )
            for sheet in sheets
        )
    )


def report(
    words: Words, headline: Markup, read: Markup, skipped: Sequence[Line], *notes: Markup | None
) -> Reply:
    passed_over = [
        words.say("sheet.skipped_line", line=line.number, text=shorten(line.text, 80))
        for line in skipped
    ]
    body = parts.paragraphs(
        read,
        parts.lines(words.say("sheet.skipped"), *passed_over) if skipped else None,
        *notes,
    )
    card = Card(words.say("sheet.understood"), body or words.say("sheet.empty"), tone=Tone.SUCCESS)
    return Reply(headline, card, private=True)
