import asyncio
import os
from contextlib import closing

from sqlalchemy import make_url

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
    name = f"cubilete_test_{os.environ.get('PYTEST_XDIST_WORKER', 'main')}"
    await as_admin(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)", f"CREATE DATABASE {name}")
    return make_url(os.environ[VARIABLE]).set(database=name).render_as_string(hide_password=False)
