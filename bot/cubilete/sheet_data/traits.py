"""A sheet's traits, and the formulas between them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from graphlib import CycleError, TopologicalSorter

from cubilete.language.text import fold
from cubilete.model import limits
from cubilete.model.errors import UserError, explain
from cubilete.sheet_data.names import Names
from cubilete.sheet_data.scanning import read_name
from cubilete_rules.notation import NotationError
from cubilete_rules.notation.evaluate import calculate
from cubilete_rules.notation.parser import parse_arithmetic
from cubilete_rules.notation.tree import Node, signed_names, write


@dataclass(frozen=True, slots=True)
class Trait:
    """A number, perhaps linked to an attribute, or a formula written with whole trait names."""

    name: str
    number: int | None = None
    formula: str | None = None
    link: str | None = None


def checked_number(number: int, name: str) -> int:
    if abs(number) > limits.NUMBER:
        raise UserError("error.out_of_range", name=name, number=number, limit=limits.NUMBER)
    return number


class Traits:
    """The traits of one sheet, in their owner's order. Never changed in place."""

    def __init__(self, traits: Iterable[Trait] = ()) -> None:
        self._by_name = {trait.name: trait for trait in traits}
        self._values = {t.name: t.number for t in self if t.number is not None}
        self.recent_values: dict[object, object] = {}

    def __iter__(self) -> Iterator[Trait]:
        return iter(self._by_name.values())

    def __len__(self) -> int:
        return len(self._by_name)

    @cached_property
    def names(self) -> Names[Trait]:
        return Names((trait.name, trait) for trait in self)

    def value(self, name: str) -> int:
        # A stack and not recursion: a sheet may chain all of its 300 traits.
        waiting = [name]
        while waiting:
            current = waiting.pop()
            if current in self._values:
                continue
            tree = self.parse(self._by_name[current].formula or "")
            if unknown := [used for used in names_in(tree) if used not in self._values]:
                waiting += [current, *unknown]
            else:
                self._values[current] = self._calculate(tree, current)
        return self._values[name]

    def evaluate(self, formula: str) -> int:
        tree = self.parse(formula)
        for used in names_in(tree):
            self.value(used)
        return self._calculate(tree, formula)

    def _calculate(self, tree: Node, name: str) -> int:
        try:
            return checked_number(calculate(tree, self._values), name)
        except NotationError as error:
            raise explain(error, f"{name} = {write(tree)}") from None

    def parse(self, formula: str) -> Node:
        try:
            return parse_arithmetic(formula, partial(read_name, self))
        except NotationError as error:
            raise explain(error, formula) from None

    def binds(self, formula: str) -> bool:
        try:
            self.parse(formula)
        except UserError:
            return False
        return True

    def spell_out(self, formula: str) -> str:
        """The formula with whole names, so that a trait added later cannot change its meaning."""
        return write(self.parse(formula)).replace("−", "-").replace("×", "*")

    def exact(self, typed: str) -> str | None:
        found = self.names.exact(typed)
        return found[0].name if len(found) == 1 else None

    def loose(self, typed: str) -> str:
        return self.names.one(typed, "error.unknown_in_formula").name

    def needs(self, trait: Trait) -> set[str]:
        """The traits that this one is linked to or computed from."""
        if trait.formula is not None:
            return names_in(self.parse(trait.formula))
        return {trait.link} if trait.link else set()

    def checked(self) -> "Traits":
        """These traits, if they are few enough and all have a value. Call it before saving."""
        if len(self) > limits.TRAITS:
            raise UserError("error.too_many_traits", limit=limits.TRAITS)
        graph = {trait.name: self.needs(trait) for trait in self if trait.formula is not None}
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            raise UserError("error.cycle", path=" → ".join(reversed(error.args[1]))) from None
        for trait in self:
            checked_number(self.value(trait.name), trait.name)
        return self

    def without(self, names: set[str]) -> "Traits":
        kept = [trait for trait in self if trait.name not in names]
        for name in sorted(names, key=fold):
            if users := [trait.name for trait in kept if name in self._needs_of_all[trait.name]]:
                raise UserError("error.trait_in_use", name=name, users=users[:10])
        return Traits(kept)

    @cached_property
    def _needs_of_all(self) -> dict[str, set[str]]:
        return {trait.name: self.needs(trait) for trait in self}


def names_in(tree: Node) -> set[str]:
    return {name.label for name, _ in signed_names(tree)}
