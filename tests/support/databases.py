import asyncio
import os
from contextlib import closing

from sqlalchemy import make_url

from cubilete.store.backends import open_store
from cubilete.store.schema import metadata

VARIABLE = "TEST_POSTGRES_URL"


def connected(url):
    """Another program's connection to PostgreSQL, which commits each statement."""
    import psycopg2

    connection = psycopg2.connect(url)
    connection.autocommit = True
    return closing(connection)


async def as_admin(*statements):
    def run():
        with connected(os.environ[VARIABLE]) as connection:
            for statement in statements:
                connection.cursor().execute(statement)

    await asyncio.to_thread(run)


async def empty_postgres():
    """A new database, named after the test worker so that workers stay apart."""
    return await _made_anew(f"cubilete_test_{os.environ.get('PYTEST_XDIST_WORKER', 'main')}")


async def _made_anew(name):
    await as_admin(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)", f"CREATE DATABASE {name}")
    return make_url(os.environ[VARIABLE]).set(database=name).render_as_string(hide_password=False)


_migrated = {}


async def migrated_postgres():
    """Emptying one that is migrated already is far quicker than making another."""
    name = f"cubilete_games_{os.environ.get('PYTEST_XDIST_WORKER', 'main')}"
    if url := _migrated.get(name):
        with connected(url) as connection:
            connection.cursor().execute(
                "".join(f"DELETE FROM {table.name};" for table in reversed(metadata.sorted_tables))
                + "SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S'"
            )
        return url
    url = await _made_anew(name)
    await as_admin(f"ALTER DATABASE {name} SET synchronous_commit = off")
    async with open_store(url):
        return _migrated.setdefault(name, url)
