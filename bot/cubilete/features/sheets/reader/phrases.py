"""Free text to traits: `Pelea 8 (Agilidad)`, `Vida = 3 * Resistencia`, and several in a row."""

import re
from dataclasses import replace

from cubilete.features.sheets.reader import numbers, vocabulary
from cubilete.features.sheets.reader.findings import Entry, Found, Guide, Line, skipping
from cubilete.features.sheets.reader.numbers import BRACKET, NUMBER, brackets_in, is_value
from cubilete.features.sheets.reader.vocabulary import first_word, is_furniture, is_sentence
from cubilete.language.text import fold
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.sheet_data.saved_rolls import DICE

LETTER = r"[^\W\d_]"
_WORD = rf"{LETTER}(?:[\w']|[-/&](?=\w)|\.(?!\.|\s*[-+]?\d))*+"
_NAME = rf"{_WORD}(?:[ ](?:[&/][ ])?{_WORD})*+"
_MODEL = (
    rf"\ \d++(?=\s*(?::|=\s*[-+]?\d++\s*+(?![-+*])))|\ \d++(?![dD]\d){LETTER}\w*+(?=[\s:=]+[-+]?\d)"
)
_NAMED = rf"(?P<name>{_NAME}(?:{_MODEL})?)(?P<before>(?:\s*(?![(\[]{NUMBER}[)\]]){BRACKET})*+)"
_PAIR = re.compile(
    rf"""{_NAMED}
    (?P<gap>\s*(?:->|=>|[:=→…]|\.\.|[._·]\s)[\s._·…]*+|\s*-++\s+|\s+|(?<=\))|(?=[(\[+]))
    (?:(?P<number>(?:\+\ )?{NUMBER})
      |(?P<rating>(?<=:\ ){LETTER}++\ (?=\([-+]))?[(\[](?P<boxed>{NUMBER})[)\]])
    (?![\w/:#]|-\d)
    (?P<more>(?:\ {NUMBER}(?![\w/]))*+)
    (?P<after>(?:\s*{BRACKET})*+)[.!]?\s*(?:(?:[-/]|y|e|and)\ (?=\D++\d))?""",
    re.VERBOSE,
)
_WORKED_SUM = re.compile(
    rf"{_NAMED}[\s:=]+(?=[^=]*[-+*×/][^=]*=)(?:(?!\d [A-Z])[^=:])++= ?(?P<sum>{NUMBER})\.?"
)
_FORMULA = re.compile(rf"(?P<name>{_NAME}(?: \d+)?)(?P<before>(?:\s*{BRACKET})*+)\s*([:=])(.+)")
_ARITHMETIC = re.compile(r"[+*×·].|[xX][ \d]|[-/](?: ?[\d(]|\w| [A-Z]\w*$)|=.*[^\W\d]")
_NUMBER_FIRST = re.compile(r"(?P<number>\d+) (?P<name>[A-ZÁ-Ü]{2,4}|[A-ZÁ-Ü]\w+(?P<word>))")
_BULLET = re.compile(rf"^(?:\d+[.)]\s+(?={LETTER}))?[^\w(]*")
_MARK = re.compile(
    r"[()\[\];]|,(?!\d)|(?<!\d),|\s[•●▪]\s|(?<=\d)\s·\s(?=\D++\d)|(?<!\.)\.(?= [^\W\d]|$)"
)
_LONGEST_ABBREVIATION = 5
_LONGEST_REMARK = 2


def unbullet(text: str) -> str:
    return _BULLET.sub("", text)


def split_list(text: str) -> list[str]:
    """At the commas, semicolons, bullets and full stops that are outside brackets and numbers."""
    parts, depth, start = [], 0, 0
    longest = _LONGEST_ABBREVIATION - 2 * bool(re.search(r"\d\. ", text))
    for mark in _MARK.finditer(text):
        depth = max(0, depth + (mark[0] in "([") - (mark[0] in ")]"))
        if not depth and mark[0] not in ")]" and (mark[0] != "." or _is_stop(mark, longest)):
            parts.append(text[start : mark.start()])
            start = mark.end()
    return [part.strip() for part in [*parts, text[start:]] if re.search(r"[\w?]", part)]


def _is_stop(dot: re.Match[str], longest: int) -> bool:
    """Not the dot of `Prim. auxilios`, whose first word is of `longest` letters at most."""
    before, after = dot.string[max(0, dot.start() - 9) : dot.start()], dot.string[dot.end() :][:20]
    word = len(before) - len(re.sub(rf"{LETTER}+$", "", before))
    if not (word and after) or first_word(after) in vocabulary.FAMILIAR:
        return True
    return after[1].isupper() and word > longest


def pairs_in(text: str) -> list[str]:
    """The name that each item of a list gives a number, or an empty text."""
    pairs = (_PAIR.match(unbullet(i)) or _NUMBER_FIRST.fullmatch(i) for i in split_list(text))
    return [pair["name"] if pair else "" for pair in pairs]


def named(line: Line, cell: str) -> Entry | None:
    """An entry with no value yet, if a cell of its own could be a trait's name."""
    if len(cell) > limits.VALUE_LENGTH:
        return None
    found = re.fullmatch(
        rf"({LETTER}[^()=]*?)((?:\s*{BRACKET})*+)[\s:=]*+(?:\.\.+)?", unbullet(cell)
    )
    if not found or is_furniture(found[1]):
        return None
    return Entry(line, found[1].strip(), before=brackets_in(found[2]), signed=True)


def read_phrase(line: Line, found: Found, guide: Guide, *, wary: bool = False) -> bool:
    """Whether one item of a list held traits. `wary` says that it may go on from a sentence."""
    text = unbullet(line.text)
    first = _NUMBER_FIRST.fullmatch(line.text.removeprefix("- "))
    if first and not wary and (first["word"] is None or guide.knows(first["name"])):
        numbers.add_value(Entry(line, first["name"]), first["number"], found, guide)
        return True
    worked = _WORKED_SUM.fullmatch(text)
    if worked and _is_trait(worked["name"], guide, marked=False):
        entry = Entry(line, worked["name"], before=brackets_in(worked["before"]))
        numbers.add_value(entry, worked["sum"], found, guide)
        found.skipped.append(line.as_note())
        return True
    return not text[:1].isdigit() and not first and _read_pairs(line, text, found, guide, wary=wary)


def _read_pairs(line: Line, text: str, found: Found, guide: Guide, *, wary: bool) -> bool:
    pairs: list[tuple[str, re.Match[str]]] = []
    at = 0
    while (pair := _PAIR.match(text, at)) and not _ARITHMETIC.match(text, pair.end()):
        name = _trimmed(pair["name"], guide, after_value=bool(at))
        if "=" in pair["gap"] and text[pair.end("after") :].lstrip()[:1] in set("-/"):
            break
        if not _is_trait(name, guide, marked=":" in pair["gap"] or "=" in pair["gap"]) or (
            at and name[0].islower() and text[0].isupper() and not pair["gap"].strip()
        ):
            break
        pairs.append((name, pair))
        at = pair.end()
    formula = _formula(line, text[at:])
    remark = "" if formula else text[at:]
    if not pairs and not formula:
        return False
    if pairs and not _stands_alone(*pairs[0], remark, guide, wary=wary):
        return False
    if remark and found.skipped and not found.size:
        return False  # "Cimitarra. Ataque: +4 a impactar" is about the scimitar
    for name, pair in pairs:
        whole = len(pairs) == 1 and not formula
        own = line if whole else line.part(pair[0].strip())
        with skipping(own, found.skipped):
            _add_pair(own, name, pair, found, guide)
    found.entries += [formula] if formula else []
    if remark:  # a number in it may be another trait's
        last = line.part(text[pairs[-1][1].start() :])
        found.skipped.append(last if re.search(r"(?<!\S)\d+$", remark) else last.as_note())
    return True


def _add_pair(line: Line, name: str, pair: re.Match[str], found: Found, guide: Guide) -> None:
    before, after = brackets_in(pair["before"]), brackets_in(pair["after"])
    entry = Entry(line, name, before=before, after=after, signed="=" not in pair["gap"])
    values = [pair["number"] or pair["boxed"], *pair["more"].split()]
    value = " ".join(values)  # 2 500
    numbers.add_value(
        entry,
        value if is_value(value) else numbers.one_of(values, entry, found, guide),
        found,
        guide,
    )
    dropped = fold(pair["name"].removesuffix(name))
    if pair["rating"] or (dropped and dropped not in vocabulary.SECTION):
        found.skipped.append(line.as_note())


def _is_trait(name: str, guide: Guide, *, marked: bool) -> bool:
    if guide.knows(name) and not name.islower():
        return True
    return not is_furniture(name) and (marked or not is_sentence(name))


def _stands_alone(name: str, pair: re.Match[str], remark: str, guide: Guide, *, wary: bool) -> bool:
    """Whether it is a trait and a remark, or else a sentence with a number in it."""
    if remark and first_word(name) in vocabulary.NOTES:  # "Historia: 3 años preso"
        return False
    if ":" in pair["gap"] or "=" in pair["gap"]:
        return True
    signed = re.search("[-+%]", pair["number"] or "")
    if guide.knows(name):
        return not (wary and (signed or remark))
    short = len(remark.split()) <= _LONGEST_REMARK or first_word(remark) in vocabulary.JOINING
    short = short and len(name.split()) < 3 and fold(name) not in vocabulary.JOINING
    plain = not remark[:1].isalpha() or bool(signed) or (short and name[0].isupper())
    return plain and not wary


def _trimmed(name: str, guide: Guide, *, after_value: bool) -> str:
    """Without a word that a lost line break joined on: `Atributos Fuerza`, `Grande Movimiento`."""
    first, _, rest = name.partition(" ")
    if not rest[:1].isupper() or fold(first) in vocabulary.JOINING:
        return name
    if fold(first) in vocabulary.SECTION:
        return rest if guide.knows(rest) or (first.isupper() and not rest.isupper()) else name
    return rest if after_value and (first.islower() or guide.knows(rest)) else name


def _formula(line: Line, text: str) -> Entry | None:
    """After `=`, a slip in a formula is a mistake. After a colon it is more likely prose."""
    if re.fullmatch(rf"{_NAME}(?:(?<=-\d)|(?<=-\d\d)|\s*[:=]\s*-\s+\d+)", text):
        raise UserError("reader.unclear_sign")
    found = _FORMULA.fullmatch(text)
    if not found or is_furniture(found["name"]):
        return None
    entry, certain = (
        Entry(line, found["name"], before=brackets_in(found["before"])),
        found[3] == "=",
    )
    formula = re.sub(r"(?<=[\w)]) [xX] (?=[\w(])", " * ", found[4].strip().removesuffix("."))
    arithmetic = re.search(r"[+*×·]|\s[-/]\s|[-/]\d|\d[-/]|\bd[-S](?!\w)", formula) is not None
    if certain and len(formula) > limits.VALUE_LENGTH:
        raise UserError("notation.too_long", limit=limits.VALUE_LENGTH)
    if certain and "=" in formula:
        raise UserError("reader.two_formulas")
    if certain:
        return replace(entry, formula=formula, doubtful=not (arithmetic or DICE.search(formula)))
    if DICE.search(formula) or len(formula) > limits.VALUE_LENGTH or _PAIR.fullmatch(formula):
        return None  # "Botas: Sigilo +2" says what the boots do
    sums = arithmetic and re.search(LETTER, formula)
    return replace(entry, formula=formula, doubtful=True) if sums else None
