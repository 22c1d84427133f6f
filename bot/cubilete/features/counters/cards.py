"""Counters, as bars."""

from cubilete.language.markup import Markup, bold, join
from cubilete.language.text import signed
from cubilete.model.errors import UserError
from cubilete.sheet_data.sheet import Counter
from cubilete.sheet_data.traits import Traits

_WIDTH = 10


def counter_line(counter: Counter, traits: Traits) -> Markup:
    value = signed(counter.value)
    name = join([counter.name, "🔒" if counter.hidden else None], " ")
    if counter.maximum is None:
        return join([name, bold(value)], " ")
    try:
        maximum = traits.evaluate(counter.maximum)
    except UserError:  # a trait that it names has gone since
        return join([name, bold(f"{value}/?"), f"({counter.maximum})"], " ")
    over = "❗" if not 0 <= counter.value <= maximum else None
    return join([_bar(counter.value, maximum), name, bold(f"{value}/{signed(maximum)}"), over], " ")


def _bar(value: int, maximum: int) -> str:
    """Empty and full only when the counter really is."""
    if value <= 0 or value >= maximum:
        filled = 0 if value <= 0 else _WIDTH
    else:
        filled = min(max(round(_WIDTH * value / maximum), 1), _WIDTH - 1)
    return "▰" * filled + "▱" * (_WIDTH - filled)
