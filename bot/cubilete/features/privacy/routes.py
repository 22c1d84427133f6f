"""The feature's buttons, menus and forms."""

from cubilete.model.routes import Draft, Route


class Forget(Route, name="privacy.forget"):
    draft: int


class Forgetting(Draft, kind="privacy.forget"):
    pass
