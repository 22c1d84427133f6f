"""Whether some words are a trait's name, a title, or part of a sentence."""

import re
from itertools import pairwise

from cubilete.features.sheets.reader import vocabulary
from cubilete.language.text import fold
from cubilete.model import limits
from cubilete.sheet_data.names import without_bracket

LETTER = r"[^\W\d_]"
_BULLET = re.compile(rf"^(?:\d+[.)]\s+(?={LETTER}))?[^\w(]*")
_PAST_TENSE = re.compile(r"\w{2,}(?:ó|aba|aron|ieron)\b")
_SKILL_NOUN = re.compile(r"\w{3,}(?:cion|ncia|miento|dura|dad|aje)|lucha|combate|tiro|armou?r")
_INFINITIVE = re.compile(r"\w+(?:[aei]r|rse|ing)|hide|move")
_MOST_WORDS = 6


def unbullet(text: str) -> str:
    return _BULLET.sub("", text)


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text[:120]))


def first_word(text: str) -> str:
    found = re.search(r"\w+", text)
    return fold(found[0][:80]) if found else ""


def is_known(name: str) -> bool:
    return fold(name).rstrip(".") in vocabulary.KNOWN_TRAITS


def is_furniture(name: str) -> bool:
    """A title or a label of the sheet itself. `Hoja de Arturo` is, and `Hoja corta` is not."""
    word, *rest = words_of(name) or [""]
    if word in vocabulary.TITLE:
        return not rest or rest[0] in vocabulary.JOINING or rest[0].isdigit()
    labels = word in vocabulary.PROSE or word in vocabulary.TOTAL or word in vocabulary.CHARACTER
    return not rest and labels and word not in vocabulary.SKILLS_TOO


def is_sentence(text: str) -> bool:
    """`Vive en el piso` is, though `Montar a caballo` and `Saber de la calle` are not."""
    words = words_of(without_bracket(text))
    if len(words) > _MOST_WORDS or vocabulary.VERBS.intersection(words):
        return True
    if len(words) > 1 and _PAST_TENSE.match(text.lower()):
        return True
    inner = [word for before, word in pairwise(words) if before not in ("de", "of")]
    return (
        len(words) > 2
        and not vocabulary.ARTICLES.isdisjoint(inner)
        and not (_INFINITIVE.fullmatch(words[0]) or _SKILL_NOUN.fullmatch(words[0]))
    )


def could_be_trait(name: str, *, explicit: bool) -> bool:
    """Without a colon or the like, a name must not read as part of a sentence or an address."""
    if is_furniture(name):
        return False
    words = words_of(name)
    if explicit or (is_known(name) and not name.islower()):
        return True
    if (
        not words
        or words[-1] in vocabulary.NUMBERED
        or (words[0] in vocabulary.ADDRESS and words[1:])
    ):
        return False
    edges = {words[0], words[-1]} if len(words) > 1 or name.islower() else set()
    if name[len(words[0]) :].startswith("."):  # "Con. académicos"
        edges -= {words[0]}
    return not (edges & vocabulary.JOINING or is_sentence(name))


def could_be_character(text: str, *, marked: bool = False) -> bool:
    """`marked` says that it is set as a heading, so that it is no stray sentence."""
    words = words_of(text)
    if not words or len(text) > limits.NAME_LENGTH or is_furniture(text) or is_known(text):
        return False
    if (
        words[0] in vocabulary.GROUP
        or words[0] in vocabulary.PROSE
        or vocabulary.CHARACTER & set(words)
    ):
        return False
    return marked or (
        text[0].isupper() and len(words) < _MOST_WORDS and vocabulary.VERBS.isdisjoint(words)
    )
