"""What the words before a list of traits are: a group of them, a creature, or a thing.

`Talentos: Alerta 2` is the character's, `Lobo: Fuerza 4, Morder 9` is someone else, and
`Machete: Iniciativa +2` is neither.
"""

import re
from enum import Enum, auto
from typing import NamedTuple

from cubilete.features.sheets.reader import vocabulary
from cubilete.features.sheets.reader.naming import (
    LETTER,
    could_be_character,
    first_word,
    is_known,
    is_sentence,
    unbullet,
)
from cubilete.features.sheets.reader.phrases import pairs_in
from cubilete.language.text import fold

_SET_APART = re.compile(rf"({LETTER}[^:=,;]{{0,70}}?)(: ?| - |[.,] )(?=\w)")
_WORD_AND_NUMBER = re.compile(rf"({LETTER}++)[\s:=]+[-+]?\d")


class Kind(Enum):
    GROUP = auto()
    CREATURE = auto()
    GROUP_OR_CREATURE = auto()
    THING = auto()


class Labelled(NamedTuple):
    kind: Kind
    label: str
    rest: str


def split_label(text: str) -> Labelled | None:
    """None if the line is a plain list."""
    text = unbullet(text)
    found = _SET_APART.match(text)
    if found and found[2].startswith(":") and _has_no_value(found[1], numbered=True):
        return _after_colon(found[1].strip(), text[found.end() :])
    if (
        found
        and _has_no_value(found[1])
        and (labelled := _after_pause(found[1], found[2], text[found.end() :]))
    ):
        return labelled
    label, rest = before_first_trait(text)
    return _after_pause(label, " ", rest) if label and rest and _has_no_value(label) else None


def before_first_trait(text: str) -> tuple[str, str]:
    """`Estibador Agilidad 5` as `Estibador` and the rest, if a familiar trait shows where."""
    found = _WORD_AND_NUMBER.search(text[:100])
    if found is None or not (found[1][0].isupper() and is_known(found[1])):
        return text, ""
    words = text[: found.start()].split()
    joined = len(words) > 1 and fold(words[-1]) in vocabulary.JOINING  # "Puntos de Vida"
    if joined or (words and fold(words[-1]) in vocabulary.DEGREES):
        return text, ""
    return " ".join(words[:-1] if words and fold(words[-1]) in vocabulary.SECTION else words), text[
        found.start() :
    ]


def _has_no_value(label: str, *, numbered: bool = False) -> bool:
    """Before a colon it may end in a number, as `Matón 2` does."""
    bare = re.sub(r"\([^()]*\)", "", label).strip()
    return not re.search(r"\d", re.sub(r" \.?\d+$", "", bare) if numbered else bare)


def _after_colon(label: str, rest: str) -> Labelled | None:
    word, pairs = first_word(label), pairs_in(rest)
    named = [pair for pair in pairs if pair[0]]
    if word in vocabulary.PROSE or not named or (not pairs[0][0] and rest[0].isdigit()):
        return None
    if word in vocabulary.GROUP:
        return Labelled(Kind.GROUP, label, rest)
    if _describes_a_thing(named) or word in vocabulary.WEAPONS:
        return Labelled(Kind.THING, label, rest)
    if not pairs[0][0]:  # the label belongs to the first item alone: "Raza: elfo, Fuerza 5"
        return None
    unsigned = not any(number[0] in "+-" for _, number in named)
    if unsigned and (word.endswith("s") or (is_known(label) and len(named) > 1)):
        familiar = any(fold(name) in vocabulary.ATTRIBUTES for name, _ in named)
        maybe_name = familiar and could_be_character(label)
        return Labelled(Kind.GROUP_OR_CREATURE if maybe_name else Kind.GROUP, label, rest)
    several = len(named) > 1 or re.search(r"\d \D+\d", rest) is not None
    creature = several and could_be_character(label) and (unsigned or len(named) > 2)
    return Labelled(Kind.CREATURE if creature else Kind.THING, label, rest)


def _after_pause(label: str, pause: str, rest: str) -> Labelled | None:
    """With no colon, only a familiar trait at the start shows that the label stands apart."""
    pairs = pairs_in(rest)
    named = [pair for pair in pairs if pair[0]]
    if not pairs[0][0] or first_word(label) in vocabulary.PROSE:
        return None
    if first_word(label) in vocabulary.GROUP:
        return (
            Labelled(Kind.GROUP, label, rest)
            if pause != " " or (is_known(pairs[0][0]) and " " not in label)
            else None
        )
    if pause != ". " and (
        _describes_a_thing(named) or (is_sentence(label) and not could_be_character(label))
    ):
        return Labelled(Kind.THING, label, rest)
    if is_known(pairs[0][0]) and len(re.findall(r"\d+", rest)) > 1 and could_be_character(label):
        return Labelled(
            Kind.GROUP_OR_CREATURE if pause in (". ", ", ") else Kind.CREATURE, label, rest
        )
    return None


def _describes_a_thing(pairs: list[tuple[str, str]]) -> bool:
    figures = [number for name, number in pairs if fold(name) in vocabulary.FIGURES]
    if any(fold(name) in vocabulary.ATTRIBUTES for name, _ in pairs) and len(pairs) > 2:
        return False
    return 2 * len(figures) > len(pairs) or any(number[0] in "+-" for number in figures)
