"""The feature's buttons, menus and forms."""

from cubilete.model.routes import Route


class Next(Route, name="turns.next"):
    step: int
