"""What other features may use of conditions."""

from cubilete.features.conditions.actions import checked_damage, give, known, points, take_off

__all__ = ["checked_damage", "give", "known", "points", "take_off"]
