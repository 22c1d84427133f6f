"""The feature's buttons, menus and forms."""

from cubilete.model.routes import Draft, Route


class PendingPage(Route, name="table.pending"):
    page: int


class Repost(Route, name="table.repost"):
    pass


class Reset(Route, name="table.reset"):
    draft: int


class Resetting(Draft, kind="table.reset"):
    table: int
