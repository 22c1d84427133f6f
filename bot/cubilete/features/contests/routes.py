"""The feature's buttons, menus and forms."""

from cubilete.model.routes import Route


class Tap(Route, name="contest.tap"):
    number: int
    side: int


class Pick(Route, name="contest.pick"):
    number: int
    side: int
    menu: int


class Typed(Route, name="contest.typed"):
    number: int
    side: int


class Decline(Route, name="contest.decline"):
    number: int


class Cancel(Route, name="contest.cancel"):
    number: int


class GoAgain(Route, name="contest.again"):
    number: int


class See(Route, name="contest.see"):
    number: int


class Reveal(Route, name="contest.reveal"):
    number: int


class Modify(Route, name="contest.modify"):
    number: int


class Modified(Route, name="contest.modified"):
    number: int
    side: int
