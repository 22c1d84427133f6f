"""Noticing that the database is not where its operator thinks, before that costs them data."""

import os
from pathlib import Path

from cubilete.model.errors import SetupError
from cubilete.operations.config import Settings
from cubilete.store.address import parse_address

SERVICE_FOLDER = Path("/var/lib/cubilete")  # as in deploy/cubilete.service


def lost_at_next_deploy(settings: Settings) -> str | None:
    """Railway keeps only what is on a volume."""
    database = parse_address(settings.database_url)
    if not (isinstance(database, Path) and os.environ.get("RAILWAY_PROJECT_ID")):
        return None
    volume = os.environ.get("RAILWAY_VOLUME_MOUNT_PATH")
    if volume and database.is_relative_to(volume):
        return None
    return (
        f"{database} is not on a volume, so Railway will DELETE it at the next deploy. "
        f"Attach a volume at {database.parent}, or point DATABASE_URL at one or at PostgreSQL."
    )


def unnamed_database(settings: Settings, service_folder: Path = SERVICE_FOLDER) -> str | None:
    """A shell does not have a service's settings, and may find the file that `play` once made."""
    if not settings.database_is_default:
        return None
    default = parse_address(settings.database_url)
    if os.path.lexists(service_folder):  # a link into a folder that only root may enter
        raise SetupError(
            f"DATABASE_URL is not set, and this machine has a service's data in {service_folder}. "
            f"Say which you mean: DATABASE_URL=sqlite:///{service_folder / 'cubilete.db'} "
            f"or DATABASE_URL=sqlite:///{default}"
        )
    return (
        f"DATABASE_URL is not set here, so this is the default database, {default}. "
        "If the bot's log names another, set DATABASE_URL to that one."
    )
