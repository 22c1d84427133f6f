"""What the reader understood, and what it skipped."""

from collections.abc import Sequence

from cubilete.features.counters.cards import counter_line
from cubilete.features.sheets.cards import trait_line
from cubilete.language.i18n import Words
from cubilete.language.markup import Markup, bold, join
from cubilete.language.text import shorten
from cubilete.model.reply import Card, Reply, Tone
from cubilete.play import parts
from cubilete.sheet_data.binding import Line
from cubilete.sheet_data.sheet import Portable
from cubilete.sheet_data.traits import Trait, Traits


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
