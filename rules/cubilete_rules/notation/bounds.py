"""The lowest and highest totals that an expression can give."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product

from cubilete_rules.notation.errors import NotationError, Problem
from cubilete_rules.notation.evaluate import OPERATORS, roll
from cubilete_rules.notation.tree import (
    Brackets,
    Counted,
    Dice,
    Expression,
    Name,
    Negative,
    Node,
    Number,
    Operation,
)


def bounds(node: Node, values: Mapping[str, int]) -> tuple[int, int]:
    """Raises `NotationError` where there are none, as with dice that explode."""
    match node:
        case Number(value):
            totals = [value]
        case Name(label):
            totals = [values[label]]
        case Brackets(inner):
            totals = [*bounds(inner, values)]
        case Negative(operand):
            totals = [-total for total in bounds(operand, values)]
        case Operation(symbol, left, right):
            low, high = bounds(right, values)
            # A quotient is largest beside zero, which itself is no divisor.
            others = {n for n in (low, high, -1, 1) if low <= n <= high}
            pairs = product(bounds(left, values), others - {0} if symbol == "/" else others)
            totals = [OPERATORS[symbol](*pair) for pair in pairs]
        case Counted(count, dice):
            pools = (replace(dice, count=max(number, 1)) for number in bounds(count, values))
            totals = [total for pool in pools for total in _of_dice(pool)]
        case Dice():
            totals = _of_dice(node)
        case _:
            totals = []
    if not totals:
        raise NotationError(Problem.UNEXPECTED)
    return min(totals), max(totals)


def _of_dice(dice: Dice) -> list[int]:
    if any(modifier.kind in ("!", "!!") for modifier in dice.modifiers):
        raise NotationError(Problem.ENDLESS)
    rerolled = [modifier for modifier in dice.modifiers if modifier.kind == "r"]
    faces = [
        face
        for face, worth in enumerate(dice.values, start=1)
        if not any(modifier.matches(worth) for modifier in rerolled)
    ]
    return [_all_showing(dice, face) for face in faces[:1] + faces[-1:]]


def _all_showing(dice: Dice, face: int) -> int:
    return roll(Expression(dice), die=lambda _: face)[0].total or 0
