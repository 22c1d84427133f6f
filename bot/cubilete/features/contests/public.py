"""What other features may use of contests."""

from cubilete.features.contests.actions import fresh_card
from cubilete.features.contests.cards import heading, why_it_won
from cubilete.features.contests.lifecycle import (
    answered,
    automatic_side,
    called_side,
    load_open,
    load_to_cancel,
    new,
    own_side,
    roll_of,
    throw,
    throw_for,
    with_side,
)
from cubilete.features.contests.opposed import opposition
from cubilete.features.contests.routes import See

__all__ = [
    "See",
    "answered",
    "automatic_side",
    "called_side",
    "fresh_card",
    "heading",
    "load_open",
    "load_to_cancel",
    "new",
    "opposition",
    "own_side",
    "roll_of",
    "throw",
    "throw_for",
    "why_it_won",
    "with_side",
]
