"""The rules of the quick d20 roll, D# and Sistema Sombra, with exact odds and dice notation.

Pure and typed: the die is an argument, and results are frozen data with no sentences in them.
The public surface is `__all__`, here and in each of the modules that it names.
"""

from cubilete_rules import damage, dsharp, fights, notation, odds, quick, sombra
from cubilete_rules.dice import Die, ScriptedDie, ScriptError, system_die
from cubilete_rules.results import Outcome, Reason, Verdict, Winner

__all__ = [
    "Die",
    "Outcome",
    "Reason",
    "ScriptError",
    "ScriptedDie",
    "Verdict",
    "Winner",
    "damage",
    "dsharp",
    "fights",
    "notation",
    "odds",
    "quick",
    "sombra",
    "system_die",
]
