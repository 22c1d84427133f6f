"""What other features may use of the recap."""

from cubilete.features.recap.actions import of_fight

__all__ = ["of_fight"]
