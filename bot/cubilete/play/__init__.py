"""What the features share of the game: characters, attempts, calls, wounds and changes."""
