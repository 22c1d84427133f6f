"""Alembic migrations for the store, applied when the program starts."""
