"""Turning what was read into a sheet's traits: brackets become links, formulas get whole names."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from cubilete.language.text import fold, shorten
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.sheet_data.names import Names, without_bracket
from cubilete.sheet_data.traits import Trait, Traits, checked_number

_SHORTEST_LINK_PREFIX = 3


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    text: str

    def error(self, cause: UserError) -> UserError:
        return UserError("reader.at", line=self.number, text=shorten(self.text, 80), cause=cause)


@dataclass(frozen=True, slots=True)
class Entry:
    """One trait as it was written."""

    line: Line
    name: str
    brackets: tuple[str, ...] = ()
    number: int | None = None
    formula: str | None = None
    doubtful: bool = False
    """The formula may be prose (`Raza: medio-elfo`), so it is skipped if it does not bind."""
    link: str | None = None
    """A link that was bound before, and so must still find its attribute."""


@dataclass(frozen=True, slots=True)
class Bound:
    traits: Traits
    changed: tuple[Trait, ...]
    skipped: tuple[Line, ...]


@contextmanager
def blaming(line: Line) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise line.error(error) from None


def bind(entries: Sequence[Entry], onto: Traits | None = None) -> Bound:
    """The traits of `onto` with these entries set. Raises `UserError`, naming the line."""
    onto = onto or Traits()
    if len(entries) > 2 * limits.TRAITS:
        raise UserError("error.too_many_traits", limit=limits.TRAITS)
    entries, skipped = _without_prose(entries, onto)
    named = _name_all(entries, onto)
    known = Traits([*onto, *(Trait(name, 0) for name in named)])
    changed = []
    for name, (entry, link) in named.items():
        with blaming(entry.line):
            changed.append(_trait(name, entry, link, known, onto))
    return Bound(Traits([*onto, *changed]).checked(), tuple(changed), tuple(skipped))


def _without_prose(entries: Sequence[Entry], onto: Traits) -> tuple[list[Entry], list[Line]]:
    known = Traits([*(Trait(entry.name, 0) for entry in entries), *onto])
    kept, skipped = [], []
    for entry in entries:
        if entry.doubtful and not known.binds(entry.formula or ""):
            skipped.append(entry.line)
        else:
            kept.append(entry)
    return kept, skipped


def _name_all(entries: Sequence[Entry], onto: Traits) -> dict[str, tuple[Entry, str | None]]:
    """Each entry under its final name, with the bracket that links it."""
    stems = [entry.name for entry in entries]
    targets = Names((name, name) for name in [*stems, *(trait.name for trait in onto)])
    named: dict[str, tuple[Entry, str | None]] = {}
    lines: dict[str, Line] = {}
    for entry in entries:
        with blaming(entry.line):
            name, link = _settle_brackets(entry, targets)
            if len(name) > limits.NAME_LENGTH:
                raise UserError("error.name_too_long", name=name, limit=limits.NAME_LENGTH)
            name = onto.exact(name) or name
            if earlier := lines.get(fold(name)):
                raise UserError("reader.twice", name=name, line=earlier.number)
        lines[fold(name)] = entry.line
        named[name] = entry, link
    return named


def _settle_brackets(entry: Entry, targets: Names[str]) -> tuple[str, str | None]:
    name, link = entry.name, entry.link
    for bracket in entry.brackets:
        if _abbreviates(bracket, entry.name, targets):
            continue
        found = _link_targets(bracket, entry.name, targets) if entry.formula is None else []
        if len(found) > 1 or (found and link):
            options = [link, *found] if link else found
            raise UserError("reader.ambiguous_link", name=bracket, options=options[:8])
        if found:
            link = bracket if "(" in bracket else found[0]
        else:
            name += f" ({bracket})"
    return name, link


def _abbreviates(bracket: str, name: str, targets: Names[str]) -> bool:
    """`Percepción (per)` does. In `Fuerza bruta (Fuerza)`, a whole word names another trait."""
    short, whole = fold(bracket).rstrip("."), fold(name)
    if whole.startswith(short + " ") and targets.exact(bracket):
        return False
    return whole.startswith(short)


def _link_targets(bracket: str, name: str, targets: Names[str]) -> list[str]:
    typed = without_bracket(bracket).rstrip(".")
    if not targets.exact(typed):  # people also write "(+Agilidad)" and "(Agilidad 4)"
        typed = re.sub(r"^\+\s*|\s+\d+$", "", typed)
    long_enough = len(typed) >= _SHORTEST_LINK_PREFIX
    found = targets.matching(typed) if long_enough else targets.exact(typed)
    distinct = {fold(without_bracket(target)): target for target in found}
    return [target for key, target in distinct.items() if key != fold(name)]


def _trait(name: str, entry: Entry, link: str | None, known: Traits, onto: Traits) -> Trait:
    if entry.number is None:
        return Trait(name, formula=known.spell_out(entry.formula or ""))
    trait = Trait(name, checked_number(entry.number, name))
    if link:
        return replace(trait, link=known.loose(link))
    earlier = onto.names.exact(name)
    return replace(trait, link=earlier[0].link) if len(earlier) == 1 else trait
