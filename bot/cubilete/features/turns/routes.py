"""The board's buttons.

A turn's message may hold an attack's record, the board, or both, and a press must draw it again.
So `step` is the turn that its Next would end, and `roll` the attack that it records, or 0.
"""

from cubilete.model.routes import Route


class Next(Route, name="turns.next"):
    step: int
    roll: int = 0


class Aim(Route, name="attack.aim"):
    step: int
    roll: int
    sheet: int = 0
    """The attacker, when the button is on a sheet and not on a turn's message."""
