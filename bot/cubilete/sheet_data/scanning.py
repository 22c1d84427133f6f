"""Finding where a name ends inside an expression.

Names may hold spaces, brackets and even operators (`Leer/Escribir`), so the longest stretch that
is exactly a name wins, and only then is the text up to the next operator tried as a prefix.
"""

import re
from typing import Protocol

from cubilete.model import limits

_NAME_END = re.compile(r"(?<=\S)(?:(?=[\s+\-*/()<>=≤≥])|$)")
_RUN = re.compile(r"[^+\-*/()<>=≤≥]*")
_LONGEST = 2 * limits.NAME_LENGTH + 10  # a character, a dot and a trait


class Lookup(Protocol):
    def exact(self, typed: str) -> str | None:
        """The label of the one thing with exactly this name."""

    def loose(self, typed: str) -> str:
        """The label of the one thing whose name starts so. Raises `UserError` otherwise."""


def read_name(
    lookup: Lookup, text: str, start: int, *, words_may_follow: bool = False
) -> tuple[str, int] | None:
    """A `NameReader` for the notation parser, once `lookup` is bound."""
    run = _RUN.match(text, start)
    typed = run[0].rstrip() if run else ""
    if not any(map(str.isalpha, typed)):
        return None
    ends = [found.end() for found in _NAME_END.finditer(text, start + 1)]
    shortest = start + 1 if words_may_follow else start + len(typed)
    for end in reversed(ends):
        if shortest <= end <= start + _LONGEST and (label := lookup.exact(text[start:end])):
            return label, end
    if words_may_follow:
        typed = typed.split()[0]
    if typed[0].isdigit() and "." not in typed:  # "2d6" or "8 pelea": the parser points at it
        return None
    return lookup.loose(typed), start + len(typed)
