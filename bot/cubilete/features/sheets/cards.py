"""A sheet, the list of sheets, and the report of what was read."""

from collections.abc import Sequence
from functools import partial

from cubilete.features.counters.cards import counter_line
from cubilete.features.sheets import routes
from cubilete.language.i18n import Words
from cubilete.language.markup import Markup, bold, escape, join
from cubilete.language.text import signed
from cubilete.model.reply import Button, Card, Reply
from cubilete.model.routes import token
from cubilete.play import parts
from cubilete.sheet_data.sheet import Counter, Listing, Sheet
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
        words, list(sheet.traits), page, _TRAITS_ON_A_PAGE, partial(routes.Page, sheet.id)
    )
    body = parts.paragraphs(
        parts.lines(*(trait_line(sheet.traits, trait) for trait in traits)),
        parts.lines(*(counter_line(counter, sheet.traits) for counter in counters)),
    )
    buttons = [Button(t.name, routes.RollTrait(sheet.id, token(t.name))) for t in traits]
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
    shown, paging, footer = parts.paged(words, sheets, page, _SHEETS_ON_A_PAGE, routes.ListPage)
    body = parts.lines(*(join([bold(sheet.name), _owner(words, sheet)]) for sheet in shown))
    text = words.say("sheet.count", count=len(sheets))
    return Reply(text, Card(words.say("sheet.list_title"), body, footer), paging, private=True)
