"""The feature's buttons and menus. Undo itself is `play.journal.entries.Undo`."""

from cubilete.model.routes import Route


class UndoListed(Route, name="journal.undo"):
    """From the card of `/undo`. In its menu, `entry` is 0."""

    entry: int


class Redo(Route, name="journal.redo"):
    undoing: int
