"""SQLite: the file itself, and the store that serves it."""
