"""The feature's buttons, menus and forms."""

from cubilete.model.routes import Route


class Page(Route, name="history.page"):
    user: int
    before: int
    after: int
