"""What other features may use of requests."""

from cubilete.features.requests.actions import after_adjusting, fresh_card
from cubilete.features.requests.cards import subject

__all__ = ["after_adjusting", "fresh_card", "subject"]
