"""Free text to traits: `Pelea 8 (Agilidad)`, `Vida = 3 * Resistencia`, and several in a row."""

import re
from dataclasses import replace

from cubilete.features.sheets.reader import vocabulary
from cubilete.features.sheets.reader.entries import Entry
from cubilete.features.sheets.reader.lines import Line, skipping
from cubilete.features.sheets.reader.naming import (
    LETTER,
    could_be_trait,
    first_word,
    is_furniture,
    is_known,
    is_sentence,
    unbullet,
)
from cubilete.features.sheets.reader.numbers import is_number, whole_number
from cubilete.features.sheets.reader.reading import Found
from cubilete.language.text import fold
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.sheet_data.saved_rolls import DICE

_BRACKET = r"\((?:[^()]|\([^()]*+\))*+\)"
_WORD = rf"{LETTER}(?:[\w']|[-/&](?=\w)|\.(?!\.|\s*[-+]?\d))*+"
NAME = rf"{_WORD}(?:[ ](?:[&/][ ])?{_WORD})*+"
_BRACKETS = rf"(?:\s*(?!\([-+]?\d){_BRACKET})*+"
_NUMBER = r"[-+]?\d++(?:[.,]\d++|[ ]?/[ ]?\d++)*+(?:[ ]?%)?"
_CALIBRE = rf"\d++(?![dD]\d){LETTER}\w*+(?=[\s:=]+[-+]?\d)"  # "Pistola 9mm 6"

_PAIR = re.compile(
    rf"""(?P<name>{NAME}(?:\ \d+(?=\s*[:=])|\ {_CALIBRE})?)(?P<before>{_BRACKETS})
    (?P<gap>\s*(?:[:=→]|->|=>|\.\.|…|[._·]\s)[\s._·…]*+|\s*-++\s+|\s+|(?<=\))|(?=[(\[+]))
    (?:(?P<number>{_NUMBER})|\((?P<round>{_NUMBER})\)|\[(?P<square>{_NUMBER})\])
    (?P<modifier>(?<![-+]\d)(?<![-+]\d\d)\s*\((?:[-+]\d+|0)\))?
    (?P<after>{_BRACKETS})
    (?:[.!]?\s*$|\.?\s+(?:[-/]\s+(?=\D*+\d))?(?:[ye]\s+|and\s+)?(?={LETTER}))""",
    re.VERBOSE,
)
_NUMBER_FIRST = re.compile(rf"([-+]?\d+) ({NAME})")
_FORMULA = re.compile(rf"(?P<name>{NAME}(?: \d+)?)(?P<before>{_BRACKETS})\s*(?P<sign>[:=])(.+)")
_SEVERAL = re.compile(
    rf"{NAME}{_BRACKETS}[\s:=]+(?:[(\[]?{_NUMBER}(?![-:]\d)[)\]]?[\s+=/|]*){{2,}}+\.?"
)
_UNCLEAR_SIGN = re.compile(rf"{NAME}(?:(?<=\d)(?<!{LETTER}\d)|\s*[:=]\s*-\s+\d+)")
_BONUS = re.compile(rf"\s*{NAME} [-+]?\d+")
_NOTE = re.compile(rf"(?<!\w)({LETTER}++)\s*:")
_LABEL = re.compile(rf"({LETTER}[^():=]*?)({_BRACKETS})[\s:=]*+(?:\.{{2,}})?")
_MARK = re.compile(
    r"[();]|,(?!\d)|(?<!\d),|\s[•●▪]\s|(?<=\d)\s·\s(?=\D++\d)|(?<!\.)\.(?= [^\W\d]|$)"
)
_LONGEST_ABBREVIATION = 5


def split_list(text: str) -> list[str]:
    """At the commas, semicolons, bullets and full stops that are outside brackets and numbers."""
    parts, depth, start = [], 0, 0
    by_stops = re.search(r"\d\. ", text) is not None
    for mark in _MARK.finditer(text):
        depth = max(0, depth + (mark[0] == "(") - (mark[0] == ")"))
        if not depth and mark[0] != ")" and (mark[0] != "." or _is_full_stop(mark, by_stops)):
            parts.append(text[start : mark.start()])
            start = mark.end()
    return [part.strip() for part in [*parts, text[start:]] if re.search(r"[\w?]", part)]


def _is_full_stop(dot: re.Match[str], by_stops: bool) -> bool:
    """Not the dot of `Prim. auxilios`. `by_stops` says that the line ends other things so."""
    before, after = dot.string[max(0, dot.start() - 9) : dot.start()], dot.string[dot.end() :][:20]
    word = len(before) - len(re.sub(rf"{LETTER}+$", "", before))
    if not (word and after) or is_known(first_word(after)):
        return True
    return after[1].isupper() and word > _LONGEST_ABBREVIATION - 2 * by_stops


def labelled(line: Line, label: str) -> Entry | None:
    """An entry with no value yet, if the cell could be a trait's name."""
    found = _LABEL.fullmatch(unbullet(label)) if len(label) <= limits.VALUE_LENGTH else None
    if not found or is_furniture(found[1]):
        return None
    return Entry(line, found[1].strip(), _brackets(found[2]))


def starts_with_pair(text: str) -> bool:
    return _PAIR.match(unbullet(text)) is not None


def pairs_in(text: str) -> list[tuple[str, str]]:
    """The name and the number that each item of a list starts with, or two empty texts."""
    pairs = []
    for phrase in split_list(text):
        if found := _PAIR.match(unbullet(phrase)):
            pairs.append((found["name"], found["number"] or found["round"] or found["square"]))
        else:
            found = _NUMBER_FIRST.fullmatch(phrase)
            pairs.append((found[2], found[1]) if found and is_known(found[2]) else ("", ""))
    return pairs


def read_list(line: Line, text: str, found: Found) -> None:
    """Each item is read or skipped by itself, so that an odd one spoils no other."""
    text, note = _cut_note(re.sub(rf"^\d+[.)] (?={LETTER})", "", text))
    read, skipped = len(found.entries), len(found.skipped)
    phrases = split_list(text)
    numbers_first = sum(bool(f and is_known(f[2])) for f in map(_NUMBER_FIRST.fullmatch, phrases))
    wary = False
    for phrase in _with_stray_numbers(phrases):
        part = line if len(phrases) == 1 and not note else Line(line.number, phrase)
        with skipping(part, found.skipped):
            entries = _number_first(part, phrase, numbers_first) or _read_phrase(
                part, phrase, found
            )
            if wary and not all(is_known(e.name) or re.search("[:=]", phrase) for e in entries):
                entries = []
            found.entries += entries
            if not entries:
                found.skipped.append(part)
                # What follows a label or a clause may be the rest of it.
                opens = re.search(r":\D*$", phrase) or is_sentence(phrase)
                wary |= bool(opens) and f"{phrase}, " in text
    if note:
        found.skipped.append(Line(line.number, note))
    if len(found.entries) == read:
        found.skipped[skipped:] = [line.instead_of(found.skipped[skipped:])]


def _with_stray_numbers(phrases: list[str]) -> list[str]:
    """A bare number stays with the name before it: `Trepar 8, 4` has no one value."""
    joined: list[str] = []
    for phrase in phrases:
        if joined and is_number(phrase):
            joined[-1] += f" {phrase}"
        else:
            joined.append(phrase)
    return joined


def _cut_note(text: str) -> tuple[str, str]:
    """The text before a `Notas:`, and the note, which runs to the end of the line."""
    for found in _NOTE.finditer(text):
        word = fold(found[1])
        skill = word in vocabulary.SKILLS_TOO and re.match(
            r"\s*[-+]?\d+\b(?! [a-záéíóú])", text[found.end() :]
        )
        if word in vocabulary.PROSE and not skill:
            return text[: found.start()], text[found.start() :]
    return text, ""


def _number_first(line: Line, phrase: str, familiar: int) -> list[Entry]:
    """`11 FUE`, where `familiar` items of the list are surely traits written so."""
    found = _NUMBER_FIRST.fullmatch(phrase.removeprefix("- "))
    if found is None or (found[1][0] in "+-" and familiar < 2):  # "+2 Fuerza" is a bonus
        return []
    named = found[2][0].isupper() and could_be_trait(found[2], explicit=False)
    sure = named and (is_known(found[2]) or familiar > 1)
    return [Entry(line, found[2], number=whole_number(found[1]))] if sure else []


def _read_phrase(line: Line, phrase: str, found: Found) -> list[Entry]:
    """The traits in a stretch of text: none if it is prose. Raises where it is unclear."""
    text, at = unbullet(phrase), 0
    pairs: list[re.Match[str]] = []
    while pair := _PAIR.match(text, at):
        if pair["gap"].strip() in ("=", ":") and text.startswith(("x ", "X "), pair.end()):
            break  # "Vida = 3 x Resistencia"
        pairs.append(pair)
        at = pair.end()
    names = [_trimmed(pair["name"], after_value=bool(pair.start())) for pair in pairs]
    if not all(map(_is_trait, names, pairs)):
        return []
    last = _read_rest(line, text[at:]) if text[at:] else []
    if last is None:
        if len(pairs) > 2:  # too many pairs for prose, so say what is in the way
            raise UserError("reader.leftover", text=text[at:])
        return []
    entries = []
    for name, pair in zip(names, pairs, strict=True):
        own = line if len(pairs) + len(last) == 1 else Line(line.number, pair[0].strip())
        with skipping(own, found.skipped):
            number = whole_number(pair["number"] or pair["round"] or pair["square"], name)
            entries.append(Entry(own, name, _brackets(pair["before"] + pair["after"]), number))
        unused = (pair["name"].removesuffix(name), pair["modifier"] or "")
        found.skipped += [Line(line.number, words.strip()) for words in unused if words]
    return entries + last


def _is_trait(name: str, pair: re.Match[str]) -> bool:
    rated = pair["round"] and fold(name).split()[-1] in vocabulary.RATING  # "Sigilo Bueno (+2)"
    return not rated and could_be_trait(name, explicit=bool(pair["gap"].strip()))


def _trimmed(name: str, *, after_value: bool) -> str:
    """Without a word that a lost line break joined on: `Atributos Fuerza`, `Grande Movimiento`."""
    first, _, rest = name.partition(" ")
    if not rest[:1].isalpha():
        return name
    if fold(first) in vocabulary.SECTION:
        set_apart = first.isupper() and rest.capitalize() == rest != rest.upper()
        return rest if set_apart or first_word(rest) in vocabulary.COMMON_TRAITS else name
    trails = first.islower() or fold(first) in vocabulary.AFTER_A_VALUE or is_known(rest)
    return (
        rest
        if after_value and trails and rest[0].isupper() and fold(first) not in vocabulary.JOINING
        else name
    )


def _read_rest(line: Line, text: str) -> list[Entry] | None:
    found = _FORMULA.fullmatch(text)
    if found and is_furniture(found["name"]):
        return None
    if _UNCLEAR_SIGN.fullmatch(text) and re.search(r"-\s*\d+$", text):
        raise UserError("reader.unclear_sign")
    if found and found["sign"] == "=":
        entry = Entry(line, found["name"], _brackets(found["before"]))
        return with_formula(entry, found[4], certain=True)
    if _SEVERAL.fullmatch(text) and not is_furniture(text):
        raise UserError("reader.several_numbers")
    if found:
        return with_formula(Entry(line, found["name"], _brackets(found["before"])), found[4])
    return None


def with_formula(entry: Entry, text: str, *, certain: bool = False) -> list[Entry] | None:
    """`certain` says that an equals sign announced it, so a slip in it is a mistake, not prose."""
    formula = re.sub(r"(?<=[\w)]) [xX] (?=[\w(])", " * ", text.strip().removesuffix("."))
    if len(formula) > limits.VALUE_LENGTH:
        if certain:
            raise UserError("notation.too_long", limit=limits.VALUE_LENGTH)
        return None
    if DICE.search(formula):
        return [replace(entry, formula=formula)] if certain else None
    if certain and "=" in formula:
        raise UserError("reader.two_formulas")
    arithmetic = re.search(r"[+*×·]|\s[-/]\s|[-/]\d|\d[-/]|\bd[-S](?!\w)", formula) is not None
    if not certain and (
        _BONUS.fullmatch(formula) or not (arithmetic and re.search(LETTER, formula))
    ):
        return None  # "Botas: Sigilo +2" says what the boots do
    return [replace(entry, formula=formula, doubtful=not (certain and arithmetic))]


def _brackets(text: str) -> tuple[str, ...]:
    return tuple(filter(None, (found[1:-1].strip() for found in re.findall(_BRACKET, text))))
