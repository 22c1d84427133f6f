"""A table's game: its template, the campaign file, the starters, and getting everyone playing."""
