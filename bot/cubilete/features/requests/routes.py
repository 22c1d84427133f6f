"""The feature's buttons, menus and forms."""

from cubilete.model.routes import Route


class Tap(Route, name="request.tap"):
    number: int


class ForAbsent(Route, name="request.for"):
    number: int


class Typed(Route, name="request.typed"):
    number: int
    user: int


class Close(Route, name="request.close"):
    number: int


class See(Route, name="request.see"):
    number: int


class Reveal(Route, name="request.reveal"):
    number: int
