"""A name and its first number as a trait: `4,0`, `30%`, `14 (4d6)`, `8/24`, `3,3`."""

import re
from dataclasses import replace
from decimal import Decimal

from cubilete.features.sheets.reader import vocabulary
from cubilete.features.sheets.reader.findings import Entry, Found, Guide
from cubilete.language.i18n import Phrase
from cubilete.language.text import fold, shorten
from cubilete.model.counters import Counter
from cubilete.model.errors import UserError, ask

BRACKET = r"(?:\((?:[^()]|\([^()]*+\))*+\)|\[[^\[\]]*+\])"
NUMBER = r"[-+]?\d++(?:[.,]\d++|%?[ ]?/[ ]?[-+]?\d++)*+(?:[eE][-+]\d\d?)?(?:[ ]?%)?"
_VALUE = re.compile(
    rf"((?:[-+] ?)?\d{{1,3}}(?: \d{{3}})++(?:[.,]\d+)?|(?:[-+] )?{NUMBER})((?: ?{BRACKET})*+)"
)
_WHOLE = re.compile(r"([-+]?) ?(\d{1,15})(?:[.,](?:0{1,2}|0{4,}))?(?: ?%)?")
_MOST_CHOICES = 20


def is_value(cell: str) -> bool:
    """A number, perhaps with brackets after it."""
    return cell.isdecimal() or _VALUE.fullmatch(cell) is not None


def brackets_in(text: str) -> tuple[str, ...]:
    return tuple(filter(None, (found[1:-1].strip() for found in re.findall(BRACKET, text))))


def whole_number(text: str) -> int:
    """`4`, `4,0` and `4.00` are 4. `1.000` is refused, since it may be one or a thousand."""
    if re.fullmatch(r"[-+]?\d{1,15}([.,]\d+)?[eE][-+]?\d\d?", text):  # a spreadsheet's 4.00E+00
        text = f"{Decimal(text.replace(',', '.')):.10f}"
    found = _WHOLE.fullmatch(text)
    if not found:
        thousands = re.fullmatch(r"[-+]?\d{1,3}([., ]\d{3})+", text)
        number = shorten(text, 30)
        raise UserError("reader.thousands" if thousands else "reader.fraction", number=number)
    return int(found[1] + found[2])


def add_value(entry: Entry, value: str, found: Found, guide: Guide) -> None:
    """Adds the named entry, with a text for which `is_value` holds."""
    parts = _VALUE.fullmatch(value)
    number, name = parts[1] if parts else value, fold(entry.name)
    entry = replace(entry, after=entry.after + brackets_in(parts[2] if parts else ""))
    tied = re.fullmatch(r"([-+]?\d+)[.,](0?[1-9]\d?)", number)
    if tied and name in vocabulary.INITIATIVE:
        number, tiebreak = tied[1], "Tiebreak" if name.startswith("init") else "Desempate"
        found.entries.append(replace(entry, number=whole_number(number)))
        found.entries.append(Entry(entry.line, tiebreak, int(tied[2])))
        return
    if pair := re.fullmatch(r"(\d{1,9}) ?/ ?(\d{1,9})", number):
        left, most = int(pair[1]), int(pair[2])
        if name in vocabulary.LIFE:  # fights count wounds against a trait
            number = str(max(left, most))
        elif left <= most and not (guide.knows(name) or entry.before or entry.after):
            found.counters.append((entry.line, Counter(entry.name, left, str(most))))
            return
    if "/" in value.partition("(")[0] and not (pair and pair[1] == pair[2]):
        found.skipped.append(entry.line.as_note())
    first = whole_number(number.partition("/")[0].strip())
    found.entries.append(replace(entry, number=first, signed=entry.signed and value[0] in "+-"))


def which_column(guide: Guide, key: str, example: str, labels: dict[int, str]) -> int:
    """Asks which of several numbers is the one to roll with. Tables alike share a `key`."""
    if len(labels) == 1:
        return min(labels)
    choices = {str(at): shorten(label, 70) for at, label in list(labels.items())[:_MOST_CHOICES]}
    question = Phrase("reader.column", text=shorten(example, 80))
    return int(ask(guide.answers, f"reader.column.{key[:80]}", question, choices))


def one_of(values: list[str], entry: Entry, found: Found, guide: Guide) -> str:
    """The one to roll with, of a name's bare numbers. The others are kept as a note."""
    labels = {at: f"{at + 1}: {entry.name} {value}" for at, value in enumerate(values)}
    found.skipped += [entry.line.as_note()] if values[1:] else []
    return values[which_column(guide, str(len(values)), entry.line.text, labels)]
