import os

from sqlalchemy import make_url

VARIABLE = "TEST_POSTGRES_URL"


async def as_admin(*statements):
    import asyncpg

    connection = await asyncpg.connect(os.environ[VARIABLE])
    try:
        for statement in statements:
            await connection.execute(statement)
    finally:
        await connection.close()


async def empty_postgres():
    """A new database, named after the test worker so that workers stay apart."""
    name = f"cubilete_test_{os.environ.get('PYTEST_XDIST_WORKER', 'main')}"
    await as_admin(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)", f"CREATE DATABASE {name}")
    return make_url(os.environ[VARIABLE]).set(database=name).render_as_string(hide_password=False)
