"""The feature's buttons, menus and forms."""

from cubilete.model.routes import Route


class Topic(Route, name="help"):
    pass
