"""The feature's buttons, menus and forms."""

from cubilete.model.routes import Draft, Route


class Undo(Route, name="track.undo"):
    draft: int


class Changed(Draft, kind="track.undo"):
    sheet: int
    counter: int
    amount: int
