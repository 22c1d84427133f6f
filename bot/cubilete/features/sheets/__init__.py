"""`/sheet` and `/party`."""
