"""The feature's buttons, menus and forms."""

from cubilete.model.routes import Draft, Route


class Page(Route, name="history.page"):
    user: int
    before: int
    after: int
    search: int = 0


class Search(Draft, kind="search"):
    reason: str
    character: str
    sheet: int | None
