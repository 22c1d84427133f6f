"""What other features may use of a fight's order."""

from cubilete.features.turns.actions import pass_turn
from cubilete.features.turns.board import board, current, live
from cubilete.features.turns.cards import buttons, headline
from cubilete.features.turns.rounds import combatants
from cubilete.features.turns.routes import Aim, AskNpcs, Next

__all__ = [
    "Aim",
    "AskNpcs",
    "Next",
    "board",
    "buttons",
    "combatants",
    "current",
    "headline",
    "live",
    "pass_turn",
]
