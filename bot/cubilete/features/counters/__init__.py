"""`/track`: wounds, ammunition and the like."""
