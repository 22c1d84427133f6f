"""What goes in a value option: numbers, traits, named levels and arithmetic on them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from cubilete.language.text import fold, signed
from cubilete.model.errors import UnknownTraitError, UserError, explain
from cubilete.model.rolls import Amount
from cubilete.sheet_data.names import Names
from cubilete.sheet_data.scanning import read_name
from cubilete.sheet_data.sheet import Sheet
from cubilete.sheet_data.traits import Trait, checked_number
from cubilete_rules import notation
from cubilete_rules.notation import NotationError
from cubilete_rules.notation.evaluate import calculate
from cubilete_rules.notation.parser import parse_arithmetic
from cubilete_rules.notation.tree import (
    Brackets,
    Leaf,
    Name,
    Negative,
    Node,
    Operation,
    signed_names,
    write,
    write_once,
)

_RECENT_VALUES = 8
_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,9}")


class Level(NamedTuple):
    """A named difficulty or modifier."""

    label: str
    number: int


class _Term(NamedTuple):
    number: int
    secret: bool = False
    link: tuple[Sheet, str] | None = None


@dataclass(frozen=True, slots=True)
class Scope:
    """The names that an option may use."""

    own: Sheet | None
    character: Callable[[str], Sheet]
    """Finds the sheet before a dot, among those that the caller may name."""
    may_abbreviate: Callable[[Sheet], bool]


def read_value(
    text: str, scope: Scope, *, links: bool = False, levels: Names[Level] | None = None
) -> Amount:
    """With `links`, a skill that stands alone brings its attribute, as in a Sombra reference."""
    if _WHOLE_NUMBER.fullmatch(text):  # the commonest case by far
        return Amount(checked_number(int(text), text), signed(int(text)))
    if scope.own is None or levels or "." in text:
        return _work_out(text, scope, links, levels)
    # It depends on one sheet alone, and players roll the same few things all evening.
    known, key = scope.own.traits.recent_values, (text, links, scope.own.npc)
    if (amount := known.get(key)) is None:
        if len(known) >= _RECENT_VALUES:
            known.clear()
        amount = known[key] = _work_out(text, scope, links, None)
    assert isinstance(amount, Amount)
    return amount


def _work_out(text: str, scope: Scope, links: bool, levels: Names[Level] | None) -> Amount:
    terms = _Terms(scope, levels)
    try:
        tree = parse_arithmetic(text, partial(read_name, terms))
        if links:
            tree = terms.with_attribute(tree)
        total = calculate(tree, terms.numbers())
    except NotationError as error:
        raise explain(error, text) from None
    label = "".join(
        f"{' + ' if sign > 0 else ' − '}{name.label}" for name, sign in signed_names(tree)
    )
    shown = write(tree, terms.show)
    secret = terms.secret()
    return Amount(checked_number(total, text), shown, label.removeprefix(" + ").strip(), secret)


def read_dice(text: str, scope: Scope) -> tuple[notation.Expression, Mapping[str, int], Amount]:
    """Dice notation with traits in it: the expression, the traits' values, and how to show it."""
    terms = _Terms(scope, None)
    try:
        expression = notation.parse(text, names=partial(read_name, terms, words_may_follow=True))
    except NotationError as error:
        raise explain(error, text, dice=True) from None
    shown = Amount(None, write_once(expression, terms.show), write_once(expression), terms.secret())
    return expression, terms.numbers(), shown


class _Terms:
    """Looks names up for one expression, and remembers what each was worth."""

    def __init__(self, scope: Scope, levels: Names[Level] | None) -> None:
        self.scope = scope
        self.levels = levels
        self.found: dict[str, _Term] = {}

    def numbers(self) -> dict[str, int]:
        return {label: term.number for label, term in self.found.items()}

    def secret(self) -> bool:
        return any(term.secret for term in self.found.values())

    def show(self, leaf: Leaf) -> str:
        if isinstance(leaf, Name):
            return f"{leaf.label} {signed(self.found[leaf.label].number)}"
        return str(leaf)

    def exact(self, typed: str) -> str | None:
        if self.levels and (levels := self.levels.exact(typed)):
            return self._level(levels[0])
        own = self.scope.own
        if own and (name := own.traits.exact(typed)):
            return self._trait(own, name)
        for character, trait in _dotted(typed):
            try:
                sheet = self.scope.character(character)
            except UserError:
                continue
            if name := sheet.traits.exact(trait):
                return self._trait(sheet, name)
        return None

    def loose(self, typed: str) -> str:
        own = self.scope.own
        traits = own.traits.names.matching(typed) if own else []
        levels = list(dict.fromkeys(self.levels.matching(typed))) if self.levels else []
        if len(traits) + len(levels) > 1:
            options = [*(trait.name for trait in traits), *(level.label for level in levels)]
            raise UserError("error.ambiguous", name=typed, options=options[:8])
        if levels:
            return self._level(levels[0])
        if own and traits:
            return self._trait(own, traits[0].name)
        if splits := _dotted(typed):
            return self._someone_elses(*splits[0])
        raise self._unknown(typed)

    def _someone_elses(self, character: str, typed: str) -> str:
        sheet = self.scope.character(character)
        whole = not self.scope.may_abbreviate(sheet)
        key = "error.unknown_whole_trait" if whole else "error.unknown_trait"
        return self._trait(sheet, sheet.traits.names.one(typed, key, whole=whole).name)

    def _unknown(self, typed: str) -> UserError:
        own = self.scope.own
        if self.levels:
            error = self.levels.complaint(typed, "error.unknown_level", ambiguous=False)
        elif own:
            error = own.traits.names.complaint(typed, "error.unknown_trait", ambiguous=False)
        else:
            error = UserError("error.no_sheet_for_name", name=typed)
        return UnknownTraitError(error.key, **error.values)

    def _level(self, level: Level) -> str:
        self.found[level.label] = _Term(level.number)
        return level.label

    def _trait(self, sheet: Sheet, name: str) -> str:
        own = self.scope.own
        label = name if own and own.id == sheet.id else f"{sheet.name}.{name}"
        trait: Trait = sheet.traits.names.exact(name)[0]
        link = (sheet, trait.link) if trait.link else None
        self.found[label] = _Term(sheet.traits.value(name), sheet.npc, link)
        return label

    def with_attribute(self, tree: Node) -> Node:
        added = [name for name, sign in signed_names(tree) if sign > 0]
        link = self.found[added[0].label].link if len(added) == 1 else None
        if link is None:
            return tree
        return _substitute(tree, added[0], Operation("+", added[0], Name(self._trait(*link))))


def _substitute(node: Node, skill: Name, total: Node, *, tight: bool = False) -> Node:
    """The tree with `total` for `skill`, in brackets where an operator would split it."""
    match node:
        case Name() if node is skill:
            return Brackets(total) if tight else total
        case Negative(operand):
            return Negative(_substitute(operand, skill, total, tight=True))
        case Brackets(inner):
            return Brackets(_substitute(inner, skill, total))
        case Operation(symbol, left, right):
            return Operation(
                symbol,
                _substitute(left, skill, total, tight=symbol in "*/"),
                _substitute(right, skill, total, tight=symbol != "+"),
            )
    return node


def _dotted(typed: str) -> list[tuple[str, str]]:
    """Each way to read `Character.trait`, last dot first, since names may hold dots."""
    dots = [at for at, letter in enumerate(typed) if letter == "."]
    splits = [(typed[:at].strip(), typed[at + 1 :].strip()) for at in reversed(dots)]
    return [(character, trait) for character, trait in splits if fold(character) and fold(trait)]
