"""The same commands, store and cards, at a prompt."""
