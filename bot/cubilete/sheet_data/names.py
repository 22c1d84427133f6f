"""Finding what a typed name means: exactly first, then by unique prefix."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Generic, TypeVar

from cubilete.language.text import clean, fold, plain_punctuation
from cubilete.model import limits
from cubilete.model.errors import UserError

T = TypeVar("T")
_SUGGESTIONS = 5


def without_bracket(name: str) -> str:
    return name.partition("(")[0].strip() or name


def checked_name(typed: str) -> str:
    """A name for a character or a counter."""
    name = clean(plain_punctuation(typed)).strip('"')
    if len(name) > limits.NAME_LENGTH:
        raise UserError("error.name_too_long", name=name, limit=limits.NAME_LENGTH)
    if not re.search(r"\w", name):
        raise UserError("error.name_empty")
    return name


class Names(Generic[T]):
    """Things by name. `Arma blanca (esgrima)` also answers to `arma blanca`."""

    def __init__(self, named: Iterable[tuple[str, T]]) -> None:
        self._entries = [(fold(name), name, thing) for name, thing in named]
        self._whole: dict[str, list[T]] = {}
        self._short: dict[str, list[T]] = {}
        for key, _, thing in self._entries:
            self._whole.setdefault(key, []).append(thing)
            if "(" in key:
                self._short.setdefault(without_bracket(key), []).append(thing)

    def exact(self, typed: str) -> list[T]:
        key = fold(typed)
        return self._whole.get(key) or self._short.get(key, [])

    def matching(self, typed: str) -> list[T]:
        key = fold(typed)
        if not key:
            return []
        return self.exact(typed) or [t for k, _, t in self._entries if k.startswith(key)]

    def name_of(self, thing: T) -> str:
        return next(name for _, name, other in self._entries if other is thing)

    def containing(self, typed: str) -> list[T]:
        """For autocomplete: names that start so, then names that hold it anywhere."""
        key = fold(typed)
        found = sorted((e for e in self._entries if key in e[0]), key=lambda e: e[0].find(key) > 0)
        return [thing for _, _, thing in found]

    def nearest(self, typed: str) -> list[str]:
        key, names = fold(typed), {k: name for k, name, _ in self._entries}
        close = [k for k in names if k.startswith(key)] or get_close_matches(key, names, cutoff=0.5)
        return [names[k] for k in close or names][:_SUGGESTIONS]

    def one(self, typed: str, unknown: str, *, whole: bool = False) -> T:
        """The one thing meant, or an error with the nearest names. `unknown` is its key."""
        found = self.exact(typed) if whole else self.matching(typed)
        if len(found) == 1:
            return found[0]
        raise self.complaint(typed, unknown, ambiguous=bool(found))

    def complaint(self, typed: str, unknown: str, *, ambiguous: bool) -> UserError:
        nearest = self.nearest(typed)
        if ambiguous:
            return UserError("error.ambiguous", name=typed, options=nearest)
        cause = UserError(unknown, name=typed)
        return UserError("error.nearest", cause=cause, options=nearest) if nearest else cause
