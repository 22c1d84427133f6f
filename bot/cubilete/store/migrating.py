"""Bringing a database up to this release, with Alembic."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, inspect

from cubilete.errors import SetupError
from cubilete.store.schema import metadata

SCRIPTS = "cubilete_migrations:."


def _config(scripts: str) -> Config:
    config = Config()
    config.set_main_option("script_location", scripts.replace("%", "%%"))
    config.set_main_option("path_separator", "os")
    return config


def standing(db: Connection, where: str, scripts: str = SCRIPTS) -> tuple[str | None, bool]:
    """The revision, and whether it is current. Refuses a database that is not ours to change."""
    directory = ScriptDirectory.from_config(_config(scripts))
    revision = MigrationContext.configure(db).get_current_revision()
    if revision is None:
        if set(inspect(db).get_table_names()) - {"alembic_version"}:
            raise SetupError(f"{where} holds another program's tables. Give Cubilete its own.")
    elif revision not in {script.revision for script in directory.walk_revisions()}:
        raise SetupError(
            f"{where} was written by a newer release (revision {revision}) and was left untouched. "
            "Upgrade Cubilete, or restore a backup."
        )
    return revision, revision == directory.get_current_head()


def describe(where: str, revision: str | None, current: bool) -> str:
    if revision is None:
        return f"{where} is new, and will be set up at the first start"
    return f"{where} is " + ("up to date" if current else "usable, and will be migrated at start")


def upgrade(db: Connection, scripts: str = SCRIPTS) -> None:
    """Migrate inside the caller's transaction, so that a failure changes nothing."""
    config = _config(scripts)
    config.attributes.update(connection=db, metadata=metadata)
    command.upgrade(config, "head")
