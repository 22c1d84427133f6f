"""`DATABASE_URL`, as people write it, to what the drivers want."""

from importlib.util import find_spec
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from cubilete.model.errors import SetupError

_FORMS = "sqlite:///path/to/file.db or postgresql://user:password@host/database"


def parse_address(text: str) -> Path | URL:
    """A path for SQLite, or a URL for asyncpg. Errors never repeat the text: it has a password."""
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise SetupError(f"The database URL is not valid. Use {_FORMS}.") from None
    backend = url.get_backend_name()
    if backend == "sqlite":
        if url.database in (None, "", ":memory:"):
            raise SetupError("The database URL names no file. Use sqlite:///path/to/file.db.")
        return Path(str(url.database)).expanduser().absolute()
    if backend not in ("postgresql", "postgres"):
        raise SetupError(f"The database URL is neither SQLite nor PostgreSQL. Use {_FORMS}.")
    if "@" in (url.host or ""):
        raise SetupError("The database password holds an @. Write it as %40 in the URL.")
    if find_spec("asyncpg") is None:
        raise SetupError('PostgreSQL needs its driver: run pip install ".[postgres]" in the clone.')
    query = {"ssl" if key == "sslmode" else key: value for key, value in url.query.items()}
    return url.set(drivername="postgresql+asyncpg", query=query)
