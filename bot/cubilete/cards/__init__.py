"""Results in words. A card shows all that it is given, so it is given only what may be seen."""
