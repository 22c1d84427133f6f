"""Traits, matching their names, value expressions, and reading and writing sheet files."""
