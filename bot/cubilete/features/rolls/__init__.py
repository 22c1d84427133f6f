"""`/check`, `/sombra` and `/roll`."""
