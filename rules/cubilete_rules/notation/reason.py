"""The words after a roll, which must never hide a part of it."""

import re
from collections.abc import Callable

from cubilete_rules.notation.errors import HiddenTermError, NotationError, Problem

NameFinder = Callable[[int, bool], int | None]
"""Given a position, and whether only a whole name counts, returns where the name there ends."""

_LETTER = r"[^\W\d_]"
_LIKE_NOTATION = re.compile(
    rf"(?![(\[#]\s*{_LETTER})[-+*/()\[\]<>=≤≥!#%^,.0-9]"
    r"|(?:d\s*[0-9%#]|x\s*[0-9]|(?:k[hl]?|d[hl]|ro?|t)\s*[0-9<>=])"
    r"|(?:df?|ro?|t|x)\s*$|df\b",
    re.IGNORECASE,
)
# Other bots' modifiers. In Spanish, "e" is "and" only before the sound of an i.
_FOREIGN = re.compile(
    r"(?:i?e|i?r|rr|ra|p[hl]?|mi|ma|min|max|c[sf]|[fb])[<>=]*[0-9]|(?:rr|e|p)\s*[0-9<>=]"
    r"|(?:ie|p|e(?!\s+h?[ií]))(?![\w'.])|(?:rr|s[ad]?|ul|nr|explode|exploding)\s*$",
    re.IGNORECASE,
)
_ADVANTAGE = re.compile(
    r"(?:\b(con|with) )?\b(?:(?:des)?ventaja|(?:dis)?adv(?:antage)?|dis)\b", re.IGNORECASE
)
_DICE = r"[0-9]*d(?:[0-9]+|[%#]|f\b)[\w!]*"
_TERM = re.compile(
    rf"""(?P<sign>[+*]|[<>]=?|[≤≥]|(?<![A-Z0-9])-|(?<![0-9])/|(?<=\ )-|(?<!\w)x(?=\ ?[0-9])
        |\b(?i:m[aá]s|menos|plus|minus)(?=\ [0-9]))\s*(?P<number>(?i:{_DICE})|[0-9]+)
    |(?:\b(?:y|and)\ )?(?<!\w)(?<![A-Z0-9]-)(?P<dice>(?i:{_DICE}))
    |\b(?P<keep>[kd][hl][0-9]+)\b
    |(?P<before_name>[-+*])\s*(?={_LETTER})""",
    re.VERBOSE,
)
_SIGNS = {"más": "+", "mas": "+", "plus": "+", "menos": "-", "minus": "-", "x": "*"}


def check_reason(text: str, start: int, find_name: NameFinder) -> None:
    """`text` is a roll up to `start`, and words from there on."""
    if _FOREIGN.match(text, start):
        raise NotationError(Problem.FOREIGN_MODIFIER, start)
    if _LIKE_NOTATION.match(text, start):
        raise NotationError(Problem.UNEXPECTED, start)
    if text[start] == "#":
        return
    if found := _ADVANTAGE.search(text, start):
        alone = found[0] == text[start:].strip()
        if alone or found[1] or re.search("d20(?![0-9k])", text[:start], re.IGNORECASE):
            raise NotationError(Problem.ADVANTAGE, found.start())
    terms, words = _separate(text, start, find_name)
    if terms:
        roll = text[:start].strip()
        raise HiddenTermError(start, f"{roll}{terms} {words}".strip(), f"{roll} # {text[start:]}")


def _separate(text: str, start: int, find_name: NameFinder) -> tuple[str, str]:
    """What among the words reads as more of the roll, and the words without it."""
    terms, words, at = "", "", start
    for found in _TERM.finditer(text, start):
        end, sign = found.end(), (found["sign"] or "").lower()
        if sign:
            term = _SIGNS.get(sign, sign) + found["number"]
        elif found["before_name"]:  # a dash may only be a dash: "robo - de noche"
            name_end = find_name(end, found["before_name"] != "+")
            term, end = (
                (found["before_name"] + text[end:name_end], name_end) if name_end else ("", end)
            )
        else:
            term = found["keep"] or f"+{found['dice']}"
        if term and found.start() >= at:
            terms, words, at = terms + term, f"{words} {text[at : found.start()]}", end
    return terms, " ".join(re.sub(r"\(\s*\)", "", f"{words} {text[at:]}").split())
