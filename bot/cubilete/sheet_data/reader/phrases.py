"""Free text to traits: `Pelea 8 (Agilidad)`, `Vida = 3 * Resistencia`, and several in a row."""

import re
from dataclasses import replace
from decimal import Decimal

from cubilete.language.text import fold
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.sheet_data.entries import Entry
from cubilete.sheet_data.lines import Line
from cubilete.sheet_data.reader import vocabulary
from cubilete.sheet_data.saved_rolls import DICE

_LETTER = r"[^\W\d_]"
_BRACKET = r"\((?:[^()]|\([^()]*\))*\)"
_WORD = rf"{_LETTER}(?:[\w']|[-/&](?=\w)|\.(?!\.|\s*[-+]?\d))*+"
_NAME = rf"{_WORD}(?:[ ](?:[&/][ ])?{_WORD})*+"
_BRACKETS = rf"(?:\s*(?!\([-+]?\d){_BRACKET})*+"
_NUMBER = r"[-+]?\d+(?:[.,/]\d+)*+"
_CALIBRE = rf"\d++(?![dD]\d){_LETTER}\w*+(?=[\s:=]+[-+]?\d)"  # "Pistola 9mm 6"

_BULLET = re.compile(rf"^(?:\d+[.)]\s+(?={_LETTER}))?[^\w(]*")
_BARE_NUMBER = re.compile(
    r"[-+]?\s?\d+(?:[.,/]\d+)?(?:[eE][-+]?\d\d?)?|[-+]?\d{1,3}(?:[., ]\d{3})+(?:[.,]\d+)?"
)
_PAIR = re.compile(
    rf"""(?P<name>{_NAME}(?:\ \d+(?=\s*[:=])|\ {_CALIBRE})?)(?P<before>{_BRACKETS})
    (?P<gap>\s*(?:[:=→]|->|=>|\.\.|…|[._·]\s)[\s._·…]*+|\s*-++\s+|\s+|(?<=\))|(?=[(\[]))
    (?:(?P<number>{_NUMBER})|\((?P<round>{_NUMBER})\)|\[(?P<square>{_NUMBER})\])
    (?P<after>{_BRACKETS})
    (?:[.!]?\s*$|\.?\s+(?:[-/]\s+(?=.*\d))?(?:[ye]\s+|and\s+)?(?={_LETTER}))""",
    re.VERBOSE,
)
_FORMULA = re.compile(rf"(?P<name>{_NAME}(?: \d+)?)(?P<before>{_BRACKETS})\s*(?P<sign>[:=])(.+)")
_SEVERAL = re.compile(
    rf"{_NAME}{_BRACKETS}[\s:=]+(?:[(\[]?{_NUMBER}(?![-:]\d)[)\]]?[\s+=/|]*){{2,}}+\.?"
)
_UNCLEAR_SIGN = re.compile(rf"{_NAME}(?:(?<=\d)(?<!{_LETTER}\d)|\s*[:=]\s*-\s+\d+)")
_HEADING = re.compile(rf"({_NAME})\s*:\s*(?={_LETTER})")
_NOTE = re.compile(rf"(?<!\w)({_LETTER}+)\s*:")
_MOST_WORDS = 6


def unbullet(text: str) -> str:
    return _BULLET.sub("", text)


def split_list(text: str) -> list[str]:
    """At the commas, semicolons and full stops that are outside brackets and numbers."""
    parts, depth, start = [], 0, 0
    for mark in re.finditer(r"[();]|,(?!\d)|(?<!\d),|\.(?= [^\W\d]|$)", text):
        depth = max(0, depth + (mark[0] == "(") - (mark[0] == ")"))
        if not depth and mark[0] != ")":
            parts.append(text[start : mark.start()])
            start = mark.end()
    return list(filter(None, map(str.strip, [*parts, text[start:]])))


def first_word(text: str) -> str:
    found = re.search(r"\w+", fold(text[:80]))
    return found[0] if found else ""


def is_number(cell: str) -> bool:
    return _BARE_NUMBER.fullmatch(cell) is not None


def whole_number(text: str) -> int:
    """`4`, `4,0` and `4.00` are 4. `1.000` is refused, since it may be one or a thousand."""
    if re.fullmatch(r"[-+]?\d+([.,]\d+)?[eE][-+]?\d\d?", text):  # a spreadsheet's 4.00E+00
        text = f"{Decimal(text.replace(',', '.')):.10f}"
    found = re.fullmatch(r"([-+]?)\s?(\d{1,15})(?:[.,](0{1,2}|0{4,}))?", text)
    if not found:
        thousands = re.fullmatch(r"[-+]?\d{1,3}([., ]\d{3})+", text)
        raise UserError("reader.thousands" if thousands else "reader.fraction", number=text)
    return int(found[1] + found[2])


def labelled(line: Line, label: str) -> Entry | None:
    """An entry with no value yet, if the cell could be a trait's name."""
    found = re.fullmatch(
        rf"({_LETTER}[^():=]*?)({_BRACKETS})[\s:=]*(?:\.{{2,}})?", unbullet(label)[:400]
    )
    if not found or _is_furniture(found[1]):
        return None
    return Entry(line, found[1].strip(), _brackets(found[2]))


def cut_note(text: str) -> tuple[str, str]:
    """The text before a `Notas:`, and the note, which runs to the end of the line."""
    for found in _NOTE.finditer(text):
        word = fold(found[1])
        skill = word in vocabulary.SKILLS_TOO and re.match(
            r"\s*[-+]?\d+\b(?! [a-záéíóú])", text[found.end() :]
        )
        if word in vocabulary.PROSE and not skill:
            return text[: found.start()], text[found.start() :]
    return text, ""


def read_phrase(line: Line, phrase: str, *, in_list: bool) -> list[Entry] | None:
    """The traits in a stretch of text, or None if it is prose. Raises where it is unclear."""
    text = unbullet(phrase)
    if heading := _HEADING.match(text):  # "Atributos: Fuerza 5", "Idiomas: Ruso 3, Chino 2"
        group = in_list and not _is_furniture(heading[1]) and _PAIR.fullmatch(text, heading.end())
        text = text[heading.end() :] if group or first_word(text) in vocabulary.SECTION else text
    entries: list[Entry] = []
    while found := _PAIR.match(text):
        if not _could_be_name(found["name"], explicit=bool(found["gap"].strip())):
            return None
        if found["gap"].strip() in ("=", ":") and re.match(r"[xX] ", text[found.end() :]):
            break  # "Vida = 3 x Resistencia"
        number = found["number"] or found["round"] or found["square"]
        brackets = _brackets(found["before"] + found["after"])
        entries.append(Entry(line, _without_heading(found["name"]), brackets, formula=number))
        text = text[found.end() :]
    last = _read_rest(line, text) if text else []
    if last is None:
        if len(entries) > 2:  # too many pairs for prose, so do not lose them to a stray word
            raise UserError("reader.leftover", text=text)
        return None
    return [replace(e, number=whole_number(e.formula or ""), formula=None) for e in entries] + last


def _without_heading(name: str) -> str:
    """A paste may lose its line breaks: `Atributos Fuerza 5`, or `ATRIBUTOS Tesón 5`."""
    heading, _, rest = name.partition(" ")
    known = first_word(rest) in vocabulary.COMMON_TRAITS
    set_apart = heading.isupper() and rest.capitalize() == rest != rest.upper()
    return rest if fold(heading) in vocabulary.SECTION and (known or set_apart) else name


def _read_rest(line: Line, text: str) -> list[Entry] | None:
    found = _FORMULA.fullmatch(text)
    if found and not _could_be_name(found["name"], explicit=True):
        return None
    if _UNCLEAR_SIGN.fullmatch(text) and re.search(r"-\s*\d+$", text):
        raise UserError("reader.unclear_sign")
    if found and found["sign"] == "=":
        entry = Entry(line, found["name"], _brackets(found["before"]))
        return with_formula(entry, found[4], certain=True)
    if _SEVERAL.fullmatch(text) and not _is_furniture(text):
        raise UserError("reader.several_numbers")
    if found:
        return with_formula(Entry(line, found["name"], _brackets(found["before"])), found[4])
    return None


def with_formula(entry: Entry, text: str, *, certain: bool = False) -> list[Entry] | None:
    """`certain` says that an equals sign announced it, so a slip in it is an error, not prose."""
    formula = re.sub(r"(?<=[\w)]) [xX] (?=[\w(])", " * ", text.strip().removesuffix("."))
    if certain and DICE.search(formula):
        return [replace(entry, formula=formula)]
    if DICE.search(formula) or len(formula) > limits.VALUE_LENGTH:
        return None
    if certain and "=" in formula:
        raise UserError("reader.two_formulas")
    arithmetic = re.search(r"[+*×·]|\s[-/]\s|[-/]\d|\d[-/]", formula) is not None
    if not certain and not (arithmetic and re.search(_LETTER, formula)):
        return None
    return [replace(entry, formula=formula, doubtful=not (certain and arithmetic))]


def _brackets(text: str) -> tuple[str, ...]:
    return tuple(filter(None, (found[1:-1].strip() for found in re.findall(_BRACKET, text))))


def _is_furniture(name: str) -> bool:
    """A title or a label of the sheet itself. `Hoja de Arturo` is, and `Hoja corta` is not."""
    word, *rest = re.findall(r"\w+", fold(name)) or [""]
    if word in vocabulary.TITLE:
        return not rest or rest[0] in vocabulary.JOINING or rest[0].isdigit()
    labels = vocabulary.PROSE | vocabulary.TOTAL | vocabulary.CHARACTER
    return not rest and word in labels - vocabulary.SKILLS_TOO


def _could_be_name(name: str, *, explicit: bool) -> bool:
    """Without a colon or the like, a name must not read as part of a sentence."""
    if _is_furniture(name):
        return False
    words = fold(name).split()
    edges = {words[0], words[-1]} if len(words) > 1 or name.islower() else set()
    return explicit or (len(words) <= _MOST_WORDS and not edges & vocabulary.JOINING)
