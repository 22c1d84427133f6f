"""Turning what was read into a sheet: brackets become links, and formulas get whole names.

Whatever is wrong is skipped with its cause, and so is whatever needs it.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from cubilete.features.sheets.reader.brackets import settle_brackets
from cubilete.features.sheets.reader.entries import Entry, WeaponEntry
from cubilete.features.sheets.reader.lines import Line, skipping
from cubilete.language.text import fold
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.model.lines import Part, SavedRoll, Trait, Weapon
from cubilete.sheet_data.saved_rolls import DICE, checked_roll, roll_needs
from cubilete.sheet_data.sheet import Portable
from cubilete.sheet_data.traits import (
    Traits,
    checked_number,
    names_in,
    shared_trait,
    spelled,
    work_out,
)
from cubilete.sheet_data.weapons import checked_weapon, completed
from cubilete_rules.notation.tree import Node

_BLANK = Portable(None, Traits())
_THROW_DIE = re.compile(r"(?<![\w.])(d(?=[-+])|ds\b)", re.IGNORECASE)


class Bound(NamedTuple):
    sheet: Portable
    changed: list[Part]
    skipped: list[Line]

    @property
    def kept(self) -> list[Part]:
        changed = set(self.changed)
        return [part for part in self.sheet.parts if part not in changed]


def bind(
    entries: Sequence[Entry], weapons: Sequence[WeaponEntry] = (), onto: Portable = _BLANK
) -> Bound:
    """`onto` with these set. Raises `UserError` if they would break what it already holds."""
    if len(entries) > 2 * limits.TRAITS:
        raise UserError("error.too_many_traits", limit=limits.TRAITS)
    binder = _Binder(entries, onto)
    traits = binder.traits()
    rolls, armed = binder.rolls(traits), binder.weapons(weapons, traits)
    sheet = replace(onto, traits=traits, saved_rolls=rolls, weapons=armed)
    return Bound(sheet, binder.changed, binder.skipped)


class _Binder:
    def __init__(self, entries: Sequence[Entry], onto: Portable) -> None:
        self.onto = onto
        self.skipped: list[Line] = []
        self.changed: list[Part] = []
        entries = settle_brackets(self._without_prose(entries), onto.traits, self.skipped)
        self.named = self._by_name(entries)
        # Skipped names stay known, so that a formula never falls back on one that starts alike.
        held: list[Trait | SavedRoll] = [*onto.traits, *onto.saved_rolls]
        names = {fold(e.name): e.name for e in entries} | {fold(n): n for n in self.named}
        names = {fold(thing.name): thing.name for thing in held} | names
        self.known = Traits(shared_trait(name, 0) for name in names.values())
        self.with_dice = {name for name, entry in self.named.items() if self._has_dice(entry)}

    def _without_prose(self, entries: Sequence[Entry]) -> Sequence[Entry]:
        if not any(entry.doubtful for entry in entries):
            return entries
        names = [*(entry.name for entry in entries), *(r.name for r in self.onto.saved_rolls)]
        known = Traits([*(Trait(name, 0) for name in names), *self.onto.traits])
        kept = []
        for entry in entries:
            if entry.doubtful and not known.binds(entry.formula or ""):
                self.skipped.append(entry.line)
            else:
                kept.append(entry)
        return kept

    def _by_name(self, entries: Iterable[Entry]) -> dict[str, Entry]:
        """A name given twice is kept only if both agree, since either could be the right one."""
        same: dict[str, list[Entry]] = {}
        for entry in entries:
            same.setdefault(fold(entry.name), []).append(entry)
        named = {}
        for first, *others in same.values():
            for other in others:
                twice = UserError("reader.twice", name=other.name, line=first.line.number)
                self.skipped.append(other.line.because(twice))
            if all((e.number, e.formula) == (first.number, first.formula) for e in others):
                named[first.name] = first
            else:
                twice = UserError("reader.twice", name=first.name, line=others[0].line.number)
                self.skipped.append(first.line.because(twice))
        return named

    def _has_dice(self, entry: Entry) -> bool:
        """A trait may be called `D6`, and then a formula that names it holds none."""
        formula = entry.formula or ""
        return bool(formula and DICE.search(formula)) and not self.known.binds(formula)

    def traits(self) -> Traits:
        made = {t.name: t for t in self.onto.traits if t.name not in self.with_dice}
        trees: dict[str, Node] = {}
        fresh = set()
        for name, entry in self.named.items():
            if name not in self.with_dice:
                with skipping(entry.line, self.skipped):
                    made[name] = self._trait(entry, trees)
                    fresh.add(name)
        if len(made) > limits.TRAITS:
            raise UserError("error.too_many_traits", limit=limits.TRAITS)
        for trait in made.values():
            if trait.formula is not None and trait.name not in fresh:
                trees[trait.name] = self.known.parse(trait.formula)
        values, faults = work_out(made.values(), trees)
        for name, fault in faults.items():
            if name not in fresh or self.onto.traits.exact(name):
                raise fault
            self.skipped.append(self.named[name].line.because(fault))
        self.changed += [made[name] for name in self.named if name in fresh and name not in faults]
        return Traits((trait for trait in made.values() if trait.name not in faults), values)

    def _trait(self, entry: Entry, trees: dict[str, Node]) -> Trait:
        if entry.number is None:
            tree = self._formula(entry.formula or "")
            trait = Trait(entry.name, formula=spelled(tree))
            trees[entry.name] = tree
            return trait
        earlier = self.onto.traits.names.exact(entry.name)
        link = earlier[0].link if len(earlier) == 1 else None
        link = self.known.loose(entry.link) if entry.link else link
        return shared_trait(entry.name, checked_number(entry.number, entry.name), link=link)

    def _formula(self, text: str) -> Node:
        if any(not self.known.exact(die) for die in _THROW_DIE.findall(text)):
            raise UserError("sheet.damage_in_formula")
        tree = self.known.parse(text)
        self._refuse_rolls(names_in(tree))
        return tree

    def _refuse_rolls(self, names: set[str]) -> None:
        kept = {roll.name for roll in self.onto.saved_rolls} - self.named.keys()
        if rolls := names & (self.with_dice | kept):
            raise UserError("sheet.no_fixed_value", name=min(rolls))

    def rolls(self, traits: Traits) -> tuple[SavedRoll, ...]:
        names = {fold(trait.name) for trait in traits} if self.onto.saved_rolls else set()
        rolls = {fold(r.name): r for r in self.onto.saved_rolls if fold(r.name) not in names}
        for name, entry in self.named.items():
            if name not in self.with_dice:
                continue
            with skipping(entry.line, self.skipped):
                if fold(name) not in rolls and len(rolls) >= limits.SAVED_ROLLS:
                    raise UserError("sheet.too_many_rolls", limit=limits.SAVED_ROLLS)
                if _THROW_DIE.search(entry.formula or "") and not traits.exact("d"):
                    raise UserError("sheet.damage_in_formula")
                roll = checked_roll(SavedRoll(name, entry.formula or ""), self.known)
                self._refuse_rolls(roll_needs(roll, self.known))
                rolls[fold(name)] = checked_roll(roll, traits)
                self.changed.append(roll)
        return tuple(rolls.values())

    def weapons(self, entries: Sequence[WeaponEntry], traits: Traits) -> tuple[Weapon, ...]:
        weapons = {fold(weapon.name): weapon for weapon in self.onto.weapons}
        lines: dict[str, Line] = {}
        for line, typed in entries:
            with skipping(line, self.skipped):
                key = fold(typed.name)
                if key in lines:
                    raise UserError("reader.twice", name=typed.name, line=lines[key].number)
                if key not in weapons and len(weapons) >= limits.WEAPONS:
                    raise UserError("sheet.too_many_weapons", limit=limits.WEAPONS)
                weapon = checked_weapon(
                    completed(typed, weapons.get(key), typed.ranged or None), traits
                )
                weapons[key], lines[key] = weapon, line
                self.changed.append(weapon)
        return tuple(weapons.values())
