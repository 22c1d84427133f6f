"""Ordinary dice notation: `roll(parse("4d6kh3+2"))`."""

from cubilete_rules.notation.errors import NotationError, Problem
from cubilete_rules.notation.evaluate import Result, roll
from cubilete_rules.notation.parser import parse
from cubilete_rules.notation.tree import Expression

__all__ = ["Expression", "NotationError", "Problem", "Result", "parse", "roll"]
