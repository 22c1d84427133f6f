"""What other features may use of rolls."""

from cubilete.features.rolls.actions import announce, in_private, perform, visible_rolls
from cubilete.features.rolls.cards import summary, verdict
from cubilete.features.rolls.completion import roll_number

__all__ = [
    "announce",
    "in_private",
    "perform",
    "roll_number",
    "summary",
    "verdict",
    "visible_rolls",
]
